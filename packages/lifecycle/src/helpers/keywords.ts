const COMMON_WORDS = new Set(
  `about after all also and any are but can could does for from has have how into its just not now only our out please \
should some than that the their them then there these they this use was were what when where which who why will with would you your`.split(
    ' ',
  ),
);

/** The words worth searching for, in lower case. A name such as `applyDiscount` counts whole and in its parts. */
export function keywordsOf(text: string): string[] {
  const words = text.match(/[\p{L}\p{N}_]+/gu) ?? [];
  const parts = words.flatMap((word) => word.split(/_|(?<=\p{Ll})(?=\p{Lu})/u));
  const stems = [...words, ...parts]
    .map((word) => word.toLowerCase())
    .filter((word) => word.length > 2 && !COMMON_WORDS.has(word))
    .map((word) => word.replace(/(?<=\w{4})(?:ing|ed|es|s)$/, ''));
  return [...new Set(stems)];
}

/** The items that hold any keyword, best first. A keyword counts for more the fewer items hold it. */
export function rankByKeywords<Item>(
  items: Item[],
  keywords: string[],
  textOf: (item: Item) => string,
): Item[] {
  const entries = items.map((item) => ({ item, text: textOf(item).toLowerCase(), score: 0 }));
  for (const keyword of keywords) {
    const holders = entries.filter(({ text }) => text.includes(keyword));
    for (const entry of holders) entry.score += Math.log(1 + entries.length / holders.length);
  }
  return entries
    .filter(({ score }) => score > 0)
    .sort((first, second) => second.score - first.score)
    .map(({ item }) => item);
}
