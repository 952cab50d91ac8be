import { execFileSync } from 'node:child_process';

/** The pictures that a comment shows, read from the repository at the addresses that it gives. */
export function picturesIn(body: string, { gitDirectory }: { gitDirectory: string }) {
  return [...body.matchAll(/!\[[^\]]*\]\(\S+\/blob\/(\w{40})\/([\w.-]+)\?raw=true\)/g)].map(
    ([, commit, name]) => {
      const png = execFileSync('git', ['-C', gitDirectory, 'show', `${commit}:${name}`]);
      return { name, png, size: [png.readUInt32BE(16), png.readUInt32BE(20)] };
    },
  );
}
