import { drawChance, drawLogNormal, drawRandom, pickZipf } from "./random.js";
import { getSourceText, makeCode, makeCommandOutput, makeParagraph, makeRequest, makeSentence } from "./text.js";

/** Generates turns until the transcript reaches `size` bytes and contains all its needles. */
export function generateConversation(log, size, needles) {
  const { project } = log;
  const waiting = needles.map((needle) => ({ ...needle, at: drawRandom() * size * 0.8 }));
  const take = (kind) => {
    const index = waiting.findIndex((needle) => needle.kind === kind && needle.at <= log.size);
    return index < 0 ? undefined : waiting.splice(index, 1)[0];
  };
  const plantNeedle = (text, needle) => (needle ? `${text} ${needle.planted} ${makeSentence(project)}` : text);
  do {
    const prompt = plantNeedle(
      makeRequest(project) + (drawChance(0.6) ? `. ${makeParagraph(project, drawLogNormal(120, 1.1, 8000))}` : ""),
      take("user"),
    );
    log.firstPrompt ??= prompt;
    log.prompt(prompt);
    log.prompts++;
    for (let steps = drawLogNormal(5, 0.8, 40); steps > 0 && (log.size < size || waiting.length > 0); steps--) {
      const remark = drawChance(0.4) ? makeParagraph(project, drawLogNormal(70, 0.6, 600)) : "";
      const [input, output, roll, file] = [
        take("tool-input"),
        take("tool-output"),
        drawRandom(),
        pickZipf(project.files),
      ];
      log.toolCalls++;
      if (input || output || roll < 0.45) {
        const deep = output?.shape === "deep";
        const result = makeCommandOutput(project, deep ? 90000 : drawLogNormal(1000, 1.3, 30000), log.now);
        if (input) result.command += ` && echo '${input.planted}'`;
        if (output)
          result.output += `\n${output.planted}\n${makeCommandOutput(project, deep ? 10000 : 200, log.now).output}`;
        log.run(remark, result.command, result.output, drawChance(0.08));
      } else if (roll < 0.8) log.read(remark, file, getSourceText(project, file));
      else
        log.edit(
          remark,
          file,
          makeCode(project, drawLogNormal(150, 0.8, 3000)),
          makeCode(project, drawLogNormal(300, 0.9, 6000)),
        );
    }
    const snippet = drawChance(0.15) ? `\n\n\`\`\`${project.ext}\n${makeCode(project, 200)}\n\`\`\`` : "";
    log.reply(plantNeedle(makeParagraph(project, drawLogNormal(550, 0.8, 8000)), take("assistant")) + snippet);
    log.now += drawLogNormal(40000, 1, 1800000);
  } while (log.size < size || waiting.length > 0);
}
