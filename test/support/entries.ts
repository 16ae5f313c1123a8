/** Views of a `Recording`. */

export const ofType = ({ entries }, type) => entries.filter((entry) => entry.type === type);

/** Each prompt's text, and whether it is own, inherited or rewound. */
export const prompts = (recording) =>
  ofType(recording, "prompt").map(({ text, rewound, inherited }) => [
    text,
    rewound ? "rewound" : inherited ? "inherited" : "own",
  ]);

export const notices = (recording) => ofType(recording, "notice").map(({ notice, text }) => [notice, text]);

export const results = (recording) => ofType(recording, "result");
