const LOOKERS = 'ls|cat|grep|rg|find|git|pwd|test|\\[+|sed|awk|head|tail|echo|which|diff|wc|stat|true|exit';
/** The arguments of one simple command, with its quotes closed. */
const ARGUMENTS = String.raw`(?:[ \t](?:[^'"\x60;&|<()\\\n]|(?<=>)&|'[^']*'|"[^"\\]*")*)?`;

const LOOK_BEFORE = new RegExp(String.raw`^(cd \S+ && )?(?:${LOOKERS})${ARGUMENTS}(?:&&|;|\n)\s*`);
const LOOK_AFTER = new RegExp(String.raw`(?:(?:&&|\|\||;|\n)\s*echo|\|\s*(?:head|tail|cat))${ARGUMENTS}$`);
const ONLY_LOOKS = new RegExp(String.raw`^(?:cd \S+ && )?!?\s*(?:${LOOKERS})(?:\s|$)`);

/**
 * An agent's command without the looking around it: `ls; npm test | tail` is `npm test`, whose exit code the pipe hid.
 * Undefined when looking is all that it does, since an edit can turn that green whether or not the code works.
 */
export function essenceOf(command: string): string | undefined {
  const shorter = command.trim().replace(LOOK_BEFORE, '$1').replace(LOOK_AFTER, '');
  if (shorter !== command) return essenceOf(shorter);
  return command === '' || ONLY_LOOKS.test(command) ? undefined : command;
}
