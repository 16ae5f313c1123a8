// Stands in for React's developer tools, which Ink imports and the bundle leaves out.
// biome-ignore lint/style/noDefaultExport: the module that it replaces has one
export default {};
