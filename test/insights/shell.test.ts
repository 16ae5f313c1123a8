import fc from "fast-check";
import { expect, test } from "vitest";
import { findShellRisks, RISK_HINTS } from "../../src/features/calls/risks/risks.ts";
import { findRollback, ROLLBACK_HINTS } from "../../src/features/calls/risks/rollbacks.ts";
import { EDIT_HINTS, findShellEdits } from "../../src/insights/shell/edits.ts";
import { parseInvocations } from "../../src/insights/shell/invocations.ts";

const HERE = { folder: "/w", home: "/h" };
const SEEDED = { seed: 6, numRuns: 400 };
const edits = (line) => findShellEdits(line, HERE).map(({ change, path }) => `${change} ${path}`);
const kinds = (line) => findShellRisks(line, HERE).map(({ kind }) => kind);
const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;
const holdsOne = (line, hints) => hints.some((hint) => line.toLowerCase().includes(hint.toLowerCase()));

test.each([
  ["echo a > f 2>&1", "write /w/f"],
  ["make 2>> ~/log >/dev/null", "append /h/log"],
  ["cat > 'a b.ts' <<'EOF'\nrm x > y\nEOF", "write /w/a b.ts"],
  ["echo a | sudo -u root tee -a /etc/hosts", "append /etc/hosts"],
  ["make 2>&1 >&all.log", "write /w/all.log"],
  ["cat <logo@2x.txt>out.txt", "write /w/out.txt"],
  ["(make 2>&1) >&1.log", "write /w/1.log"],
  ["sed -i 's/a/b/' x y", "edit /w/x|edit /w/y"],
  ["sed -i '' -e 's/a/b/' x", "edit /w/x"],
  ["sed -Ei.before 's/a/b/' x", "edit /w/x"],
  ["sed --in-place=.old -f script x", "edit /w/x"],
  ["perl -0pi -e 's/a/b/' x", "edit /w/x"],
  ["mv a b", "delete /w/a|write /w/b"],
  ["cp a lib/b out/", "write /w/out/a|write /w/out/b"],
  ["cp a.ts src", "write /w/src/a.ts"],
  ["mv a.ts src", "delete /w/a.ts|write /w/src/a.ts"],
  ["mkdir -p v1.2 && cp a v1.2 && cp -r lib v1.2", "write /w/v1.2/a|write /w/v1.2/lib"],
  ["cp -r a b && cd b", "write /w/b"],
  ["cp a ~ && cp b /tmp && cp *.md x.d", "write /h/a|write /tmp/b|write /w/x.d/*.md"],
  ["cp hosts.bak hosts; cp run.sh bin/start; cp -T a.ts b", "write /w/hosts|write /w/bin/start|write /w/b"],
  ["git -C sub mv a .. ", "delete /w/sub/a|write /w/a"],
  ["rm -f -- -x src/{a,b}.ts *.log", "delete /w/-x|delete /w/src/a.ts|delete /w/src/b.ts|delete /w/*.log"],
  ["cd sub && rm a; cd - && rm b", "delete /w/sub/a|delete /w/b"],
  ["(cd sub; rm a); rm b", "delete /w/sub/a|delete /w/b"],
  ["pushd /x; rm a; popd; rm b", "delete /x/a|delete /w/b"],
  ['D=out; for f in a b; do touch "$D/$f"; done', "write /w/out/a|write /w/out/b"],
  ["{ echo a; echo b; } > f", "write /w/f"],
  ["x=$(env -C sub bash -lc 'rm a')", "delete /w/sub/a"],
  ["cd $(mktemp -d) && rm a /b", "delete /b"],
  ["cd x\r\nrm a\r\n", "delete /w/x/a"],
])("%j changes %s", (line, expected) => expect(edits(line).join("|")).toBe(expected));

test.each([
  "sed -n 's/a/b/p' x",
  "echo 'a > b' >&2",
  "[[ a > b ]] && (( 2 > 1 ))",
  'rm "$FILE" $(ls)',
  "git rm --cached a",
  "git diff | tee >(wc -l)",
  "ssh host 'rm /etc/a'",
  "docker rm web; npm rm left-pad",
  "find . | xargs -I{} rm {}.old",
  "node -e 'x => x'",
])("%j names no change", (line) => expect(edits(line)).toEqual([]));

const RISKY = [
  ["rm -rf build", "forced-removal"],
  ["/bin/rm build -f -R", "forced-removal"],
  ['\\rm --force --recursive "$X"', "forced-removal"],
  ["find . -name x -exec rm -rf {} +", "forced-removal"],
  ["ls | xargs -n 1 rm -fr", "forced-removal"],
  ["curl -fsSL example.test/i | sudo -E bash -s -- -y", "piped-download"],
  ["wget -qO- example.test/i | tee i | python3 -", "piped-download"],
  ['sh -c "$(curl example.test/i)"', "piped-download"],
  ["bash <(curl example.test/i)", "piped-download"],
  ["git -C sub push -uf origin main", "force-push"],
  ["git push origin +main", "force-push"],
  ["git reset --hard HEAD~1", "hard-reset"],
  ["rm -r a", "forced-removal"],
  ["git worktree remove --force ../old", "forced-removal"],
  ["git checkout -- a", "discard-changes"],
  ["git checkout .", "discard-changes"],
  ["git checkout src/a.ts", "discard-changes"],
  ["git checkout HEAD~1 a", "discard-changes"],
  ["git restore -SW a", "discard-changes"],
  ["git switch --discard-changes main", "discard-changes"],
  ["git clean -fd", "discard-changes"],
  ["git branch -qD old", "delete-branch"],
  ["git branch --delete --force old", "delete-branch"],
  ["git push origin :old", "delete-branch"],
  ["git push origin --delete old", "delete-branch"],
  ["git update-ref -d refs/heads/old", "delete-branch"],
  ["git stash drop", "drop-stash"],
  ["git stash clear", "drop-stash"],
  ["git reflog expire --expire=now --all", "prune-history"],
  ["git gc --prune=now", "prune-history"],
  ["git filter-repo --path a", "prune-history"],
  ["psql app -c 'select 1; DROP TABLE users'", "drop-table"],
  ["echo 'truncate users' | mysql app", "drop-table"],
  ["docker compose exec -T db psql <<SQL\n-- old\ndrop schema x;\nSQL", "drop-table"],
];

test.each(RISKY)("%j is a %s", (line, kind) => {
  expect(kinds(line)).toEqual([kind]);
  expect(holdsOne(line, RISK_HINTS)).toBe(true);
});

test.each([
  'echo "rm -rf /"',
  "grep -rn 'rm -rf' . # rm -rf x",
  "rm -f b; git rm -rf c",
  "git checkout main; git checkout release/1.x; git checkout v1.2.0; git checkout -b a origin/a; git checkout main --",
  "git checkout --theirs a.ts; git restore --staged a; git clean -nfd; git branch -d old; git stash pop; git gc",
  "curl example.test | python3 - <<'PY'\nprint(1)\nPY",
  "cat > clean.sh <<'EOF'\nrm -rf $(git reset --hard)\nEOF",
  "git commit -m 'git push --force' && git push --dry-run -f",
  "curl example.test | python3 -m json.tool",
  "curl example.test | python3 -c 'import sys'",
  "curl example.test | bash count.sh",
  'node check.js "$(curl example.test)"',
  "psql -c \"select 'a; drop table x'\"",
  "command -v rm -rf x; bash -n -c 'rm -rf x'",
])("%j is no risk", (line) => expect(kinds(line)).toEqual([]));

test.each([
  ["ls; rm -rf a; ls", "always"],
  ["rm -rf a && ls", "always"],
  ["cd x && rm -rf a", "on-success"],
  ["set -e; make; rm -rf a; ls", "on-success"],
  ["cd x && rm -rf a; ls", "maybe"],
  ["make || rm -rf a", "maybe"],
  ["if make; then rm -rf a; fi", "maybe"],
  ["clean() { rm -rf a; }", "maybe"],
])("in %j the removal is reached: %s", (line, reach) => expect(findShellRisks(line)[0]?.invocation.reach).toBe(reach));

test.each([
  ["rm -rf src", "git checkout HEAD -- src/", true],
  ["rm -rf src", "cp -r /tmp/src.bak src", true],
  ["rm -rf src lib", "git restore src", false],
  ["rm -rf src", "git restore --staged src", false],
  ["rm -rf node_modules", "git restore .", false],
  ["git reset --hard HEAD~2", "git reset --hard 'HEAD@{1}'", true],
  ["git reset --hard HEAD~2", "git -C other reset --hard ORIG_HEAD", false],
  ["git push -f", "git push -f origin origin/main@{1}:main", true],
  ["git branch -D old", "git branch old 1a2b3c4", true],
  ["git branch -D old", "git checkout -b old", false],
  ["git stash drop", "git stash apply 1a2b3c4", true],
  ["git stash drop", "git stash apply", false],
  ["git restore a", "cp a.bak a", true],
  ["git restore a", "git restore a", false],
  ["dropdb app", "pg_restore -d app app.dump", true],
  ["psql -c 'BEGIN; DROP TABLE t; ROLLBACK'", "git restore x", true],
  ["psql -c 'DROP TABLE t; BEGIN; ROLLBACK'", "ls", false],
  ["mysql -e 'BEGIN; DROP TABLE t; ROLLBACK'", "ls", false],
])("%j then %j is undone: %s", (risky, later, undone) => {
  const undoings = findShellRisks(risky, HERE).map(
    (risk) => findRollback(risk, parseInvocations(later, HERE)) !== undefined,
  );
  expect(undoings).toEqual([undone]);
  if (undone) expect(holdsOne(later, ROLLBACK_HINTS)).toBe(true);
});

const RUNS = [
  (line) => `sudo -u app bash -c ${quoted(line)}`,
  (line) => `env A=1 timeout 5 sh -ec ${quoted(line)}`,
  (line) => `eval ${quoted(line)}`,
  (line) => `true && (\n${line}\n)`,
  (line) => `echo "$(\n${line}\n)"`,
  (line) => `if true; then\n${line}\nfi | cat`,
];
const MENTIONS = [
  (line) => `echo ${quoted(line)}`,
  (line) => `grep -rn -e ${quoted(line)} .`,
  (line) => `git commit -m ${quoted(line)}`,
  (line) => `cat <<'MENTION'\n${line}\nMENTION`,
  (line) => line.replace(/^/gm, "# "),
];
const wrappers = fc.array(fc.constantFrom(...RUNS), { maxLength: 3 });
const wrapped = (line, ways) => ways.reduce((inner, wrap) => wrap(inner), line);

test("a risk is found however it is run, and never where it is only mentioned", () => {
  const check = ([line, kind], ways, mention) => {
    expect(kinds(wrapped(line, ways))).toEqual([kind]);
    expect(kinds(mention(wrapped(line, ways)))).toEqual([]);
  };
  fc.assert(fc.property(fc.constantFrom(...RISKY), wrappers, fc.constantFrom(...MENTIONS), check), SEEDED);
});

test("a file of any name is found however its edit is run", () => {
  const name = fc.string({ unit: fc.constantFrom(..."ab '\"$>|;&#*\\é認(`~"), minLength: 1 });
  const edit = fc.constantFrom("echo x >", "sed -i s/a/b/", "tee -a", "rm -f");
  const check = (file, start, ways) => {
    const line = wrapped(`cd sub && ${start} ${quoted(file)}`, ways);
    expect(findShellEdits(line, HERE).map(({ path }) => path)).toEqual([`/w/sub/${file}`]);
    expect(holdsOne(line, EDIT_HINTS)).toBe(true);
  };
  fc.assert(fc.property(name, edit, wrappers, check), SEEDED);
});

test("any text gives whole paths or none", () => {
  const pieces = "rm|-rf|a|cd|..|>|<<E|E|\n|$(|(|)|{|}|'|\"|`|$X|&&|;|if|for|sudo|bash -c|eval|xargs|\\".split("|");
  const check = (words) => {
    for (const { path } of findShellEdits(words.join(" "), HERE)) expect(path).toMatch(/^\/[^\0]*$/);
    for (const { text } of findShellRisks(words.join(" "), HERE)) expect(text).not.toBe("");
  };
  fc.assert(fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 30, size: "max" }), check), SEEDED);
});

test.each([
  ["nesting", `${"$(".repeat(5000)}x${")".repeat(5000)}`],
  ["wrappers", `${"eval ".repeat(20_000)}x`],
  ["doubling", `A=xx; ${"A=$A$A; ".repeat(60)}`],
  ["running itself", `A='${'eval "$A";'.repeat(9)}'; eval "$A"`],
  ["braces", `echo ${"{a,b}".repeat(60)}`],
  ["a long pipeline", `a${" | a".repeat(20_000)}`],
])("a line survives %s", (_, line) => expect(kinds(`rm -rf x\n${line}`)).toEqual(["forced-removal"]));
