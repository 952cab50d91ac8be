import { z } from 'zod';

/** What CI had pip install: packages by name, requirements files, and extras of the project itself. */
export const pipWantsSchema = z.object({
  packages: z.array(z.string()),
  files: z.array(z.string()),
  extras: z.array(z.string()),
});
export type PipWants = z.infer<typeof pipWantsSchema>;

/** How to make a checkout runnable, from the repository's settings. */
export const projectSchema = z.object({
  /** Installs dependencies. Absent means chosen from the lockfile; empty means none. */
  setup: z.array(z.string()).optional(),
  /** Where CI worked. Without `setup`, a project in one of these is installed too. */
  folders: z.array(z.string()).optional(),
  /** Without `setup`, a project that pip installs gets these too. */
  pip: pipWantsSchema.optional(),
  /** What CI ran on, such as `{ node: '22' }`. Each is used if the host has it. */
  runtimes: z.record(z.string(), z.string()).optional(),
  /** Runs on every checkout, after set-up, and is never cached. */
  build: z.array(z.string()),
  verify: z.array(z.string()),
  env: z.record(z.string(), z.string()),
  services: z.array(
    z.object({
      name: z.string(),
      /** Stays in the foreground. Absent for a service that Muster knows by name. */
      command: z.string().optional(),
      /** Ready once this loopback port accepts a connection. */
      port: z.int().optional(),
    }),
  ),
});
export type Project = z.infer<typeof projectSchema>;

export const setupReportSchema = z.object({
  status: z.enum(['none', 'cached', 'installed', 'failed']),
  commands: z.array(z.string()),
  durationMs: z.number(),
  /** Says which version stood in for one of CI's that the host lacks. */
  otherRuntime: z.string().optional(),
  /** The install, build or service command that failed, with the end of what it printed. */
  failure: z.object({ command: z.string(), exitCode: z.int(), output: z.string() }).optional(),
});
export type SetupReport = z.infer<typeof setupReportSchema>;
