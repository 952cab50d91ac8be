const LOOKERS = 'ls|cat|grep|rg|find|git|pwd|test|\\[+|sed|awk|head|tail|echo|which|diff|wc|stat|true|exit';
/** The arguments of one simple command, with its quotes closed. */
const ARGUMENTS = String.raw`(?:[ \t](?:[^'"\x60;&|<()\\\n]|(?<=>)&|'[^']*'|"[^"\\]*")*)?`;

const LOOK_BEFORE = new RegExp(String.raw`^(cd \S+ && )?(?:${LOOKERS})${ARGUMENTS}(?:&&|;|\n)\s*`);
const LOOK_AFTER = new RegExp(String.raw`(?:(?:&&|\|\||;|\n) *echo|\|\s*(?:head|tail|cat))${ARGUMENTS}$`);
const ONLY_LOOKS = new RegExp(String.raw`^(?:cd \S+ && )?!?\s*(?:${LOOKERS})(?:\s|$)`);

/**
 * An agent's command without the looking around it: `ls; npm test | tail` is `npm test`, whose exit code the pipe hid.
 * Undefined when looking is all that it does, since an edit can turn that green whether or not the code works.
 */
export function essenceOf(command: string): string | undefined {
  let rest = command.trim();
  while (LOOK_BEFORE.test(rest)) rest = rest.replace(LOOK_BEFORE, '$1');
  while (LOOK_AFTER.test(rest)) rest = rest.replace(LOOK_AFTER, '').trimEnd();
  return rest === '' || ONLY_LOOKS.test(rest) ? undefined : rest;
}
