/** Views of a `Recording`. */

export const filterByType = ({ entries }, type) => entries.filter((entry) => entry.type === type);

/** Each prompt's text, and whether it is own, inherited or rewound. */
export const listPrompts = (recording) =>
  filterByType(recording, "prompt").map(({ text, rewound, inherited }) => [
    text,
    rewound ? "rewound" : inherited ? "inherited" : "own",
  ]);

export const listNotices = (recording) => filterByType(recording, "notice").map(({ notice, text }) => [notice, text]);

export const listResults = (recording) => filterByType(recording, "result");
