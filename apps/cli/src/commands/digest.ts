import { digestStream } from '@muster/digest';
import { openInput, print } from '../terminal.ts';

export async function printDigest(file: string): Promise<void> {
  print((await digestStream(openInput(file))).text);
}
