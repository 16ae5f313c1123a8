import { chance, logNormal, random, zipf } from "./random.js";
import { code, commandOutput, paragraph, request, sentence, source } from "./text.js";

/** Generates turns until the transcript reaches `size` bytes and contains all its needles. */
export function converse(log, size, needles) {
  const { project } = log;
  const waiting = needles.map((needle) => ({ ...needle, at: random() * size * 0.8 }));
  const take = (kind) => {
    const index = waiting.findIndex((needle) => needle.kind === kind && needle.at <= log.size);
    return index < 0 ? undefined : waiting.splice(index, 1)[0];
  };
  const withNeedle = (text, needle) => (needle ? `${text} ${needle.planted} ${sentence(project)}` : text);
  do {
    const prompt = withNeedle(
      request(project) + (chance(0.6) ? `. ${paragraph(project, logNormal(120, 1.1, 8000))}` : ""),
      take("user"),
    );
    log.firstPrompt ??= prompt;
    log.prompt(prompt);
    log.prompts++;
    for (let steps = logNormal(5, 0.8, 40); steps > 0 && (log.size < size || waiting.length > 0); steps--) {
      const remark = chance(0.4) ? paragraph(project, logNormal(70, 0.6, 600)) : "";
      const [input, output, roll, file] = [take("tool-input"), take("tool-output"), random(), zipf(project.files)];
      log.toolCalls++;
      if (input || output || roll < 0.45) {
        const deep = output?.shape === "deep";
        const result = commandOutput(project, deep ? 90000 : logNormal(1000, 1.3, 30000), log.now);
        if (input) result.command += ` && echo '${input.planted}'`;
        if (output)
          result.output += `\n${output.planted}\n${commandOutput(project, deep ? 10000 : 200, log.now).output}`;
        log.run(remark, result.command, result.output, chance(0.08));
      } else if (roll < 0.8) log.read(remark, file, source(project, file));
      else log.edit(remark, file, code(project, logNormal(150, 0.8, 3000)), code(project, logNormal(300, 0.9, 6000)));
    }
    const snippet = chance(0.15) ? `\n\n\`\`\`${project.ext}\n${code(project, 200)}\n\`\`\`` : "";
    log.reply(withNeedle(paragraph(project, logNormal(550, 0.8, 8000)), take("assistant")) + snippet);
    log.now += logNormal(40000, 1, 1800000);
  } while (log.size < size || waiting.length > 0);
}
