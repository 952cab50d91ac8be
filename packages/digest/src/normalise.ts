/** What varies between two runs of one failure, in the order that it is taken out. */
const VARYING = [
  // Actions annotations and TAP comments
  /##\[\w+\]|^\s*# /g,
  // Dates, clock times and durations
  /\d{4}-\d\d-\d\d[T ]?|\d\d:\d\d:\d\d[.,\d]*Z?/g,
  /\(?\b\d+(?:\.\d+)? ?(?:[mµn]?s|m|min|sec|seconds?)\b\)?/g,
  // The folders of a path
  /(?<![^\s'"`(=[<])[^\s'"`(=[<]*[\\/]/g,
  // UUIDs, addresses, hashes and long numbers
  /\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b|\b0x[\da-f]+|\b(?=[a-f]*\d)[\da-f]{7,}\b/gi,
  // Versions and process ids
  /v?\d+(?:\.\d+){2,}[\w+-]*|(?<=\b(?:python|py|node|ruby|go|php|java|jdk|pid)[ =-]?)\d[\d.]*/gi,
  // Places in a file, however they are spelt, and ports
  /^\s*\d+:\d+ |\(\d+,\d+\):|(?::\d+)+(?::| -)?/g,
];

export function normalise(line: string): string {
  const steady = VARYING.reduce((text, pattern) => text.replace(pattern, ''), line);
  return steady.replace(/\s+/g, ' ').trim();
}
