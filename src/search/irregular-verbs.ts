/** Irregular English verbs, which stemmers miss. People ask "what did it break?" about a session that says "broke". */
const VERBS = `become became; begin began begun; bind bound; break broke broken; bring brought; build built; buy bought;
  catch caught; choose chose chosen; come came; draw drew drawn; drive drove driven; eat ate eaten; fall fell fallen; feel felt;
  find found; fly flew flown; forget forgot forgotten; freeze froze frozen; get got gotten; give gave given; go went gone;
  grow grew grown; hang hung; hear heard; hide hid hidden; hold held; keep kept; know knew known; lead led; leave left;
  lose lost; make made; mean meant; meet met; override overrode overridden; overwrite overwrote overwritten; pay paid;
  rebuild rebuilt; rerun reran; rewrite rewrote rewritten; ride rode; run ran; say said; see saw seen; sell sold; send sent;
  show shown; sing sang; sleep slept; speak spoke spoken; spend spent; spin spun; stick stuck; take took taken; teach taught;
  tell told; think thought; throw threw thrown; understand understood; undo undid undone; wake woke; win won; write wrote written`;

const FORMS = new Map(
  VERBS.split(";").flatMap((verb) => {
    const forms = verb.trim().split(" ");
    return forms.map((form) => [form, forms] as const);
  }),
);

/** All the forms of a verb, if the word is one of them. */
export const listIrregularForms = (word: string): readonly string[] => FORMS.get(word) ?? [];
