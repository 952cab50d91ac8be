import type { Project } from '@muster/events';
import { shellQuote } from '@muster/sandbox';

export interface Launch {
  script: string;
  /** Succeeds once the service can be used. */
  ready: string;
}

interface KnownService {
  title: string;
  names: string[];
  port: number;
  /** Prints the server's path, or nothing. */
  locate: string;
  launch(port: number, env: Record<string, string>): Launch;
  env?(port: number): Record<string, string>;
}

// Debian and Red Hat keep the server's programs off the PATH.
const LOCATE_POSTGRES = `{ type -p initdb || ls -v /usr/lib/postgresql/*/bin/initdb /usr/pgsql-*/bin/initdb | tail -1; } 2>/dev/null`;
const LOCATE_REDIS = 'type -p redis-server || type -p valkey-server';

const KNOWN: KnownService[] = [
  {
    title: 'PostgreSQL',
    names: ['postgres', 'postgresql'],
    port: 5432,
    locate: LOCATE_POSTGRES,
    launch: launchPostgres,
    env: (port) => ({ PGHOST: '127.0.0.1', PGPORT: String(port), PGUSER: 'postgres' }),
  },
  {
    title: 'Redis',
    names: ['redis', 'valkey'],
    port: 6379,
    locate: LOCATE_REDIS,
    launch: (port) => ({
      script: `exec "$(${LOCATE_REDIS} || echo redis-server)" --port ${port} --bind 127.0.0.1 --save '' --dir "$(mktemp -d)"`,
      ready: accepts(port),
    }),
  },
];

type Service = Project['services'][number];

export function knownService({ name, command }: Service): KnownService | undefined {
  return command === undefined ? KNOWN.find(({ names }) => names.includes(name.toLowerCase())) : undefined;
}

export function launchOf(service: Service, env: Record<string, string>): Launch | undefined {
  const known = knownService(service);
  if (known) return known.launch(service.port ?? known.port, env);
  if (service.command === undefined) return undefined;
  return { script: service.command, ready: service.port === undefined ? 'true' : accepts(service.port) };
}

/** Lets a service's own clients find it with no arguments. */
export function serviceEnvironment({ services }: Project): Record<string, string> {
  return Object.fromEntries(
    services.flatMap((service) => {
      const known = knownService(service);
      return Object.entries(known?.env?.(service.port ?? known.port) ?? {});
    }),
  );
}

export function unknownService({ name }: Service): string {
  return `Muster knows no service called "${name}". Use postgres or redis, or give it a command and a port.`;
}

function accepts(port: number): string {
  return `(: </dev/tcp/127.0.0.1/${port}) 2>/dev/null`;
}

/** Makes the roles and databases that the project's variables name, as CI's container image would have. */
function launchPostgres(port: number, env: Record<string, string>): Launch {
  const urls = Object.values(env).flatMap(
    (value) => (/^postgres(ql)?[:+]/.test(value) && URL.parse(value)) || [],
  );
  const roles = [env.POSTGRES_USER, env.PGUSER, 'sandbox', ...urls.map((url) => url.username)];
  const databases = [...roles, env.POSTGRES_DB, env.PGDATABASE, ...urls.map((url) => url.pathname.slice(1))];
  const statements = [
    ...identifiers(roles).map((role) => `CREATE ROLE ${role} SUPERUSER LOGIN`),
    ...identifiers(databases).map((database) => `CREATE DATABASE ${database}`),
  ];
  const findPrograms = `initdb=$(${LOCATE_POSTGRES}); [ -z "$initdb" ] || PATH=$(dirname "$(realpath "$initdb")"):$PATH`;
  return {
    script: [
      findPrograms,
      'set -e; data=$(mktemp -d)',
      'initdb --username postgres --auth trust --encoding UTF8 --no-sync "$data" >/dev/null',
      `printf '%s\\n' ${statements.map(shellQuote).join(' ')} | postgres --single -F -D "$data" postgres >/dev/null`,
      `exec postgres -F -D "$data" -h 127.0.0.1 -p ${port} -k "$TMPDIR"`,
    ].join('\n'),
    ready: `${accepts(port)} && { ${findPrograms}; pg_isready --quiet -h 127.0.0.1 -p ${port}; }`,
  };
}

function identifiers(names: (string | undefined)[]): string[] {
  const wanted = new Set(names.flatMap((name) => (name && name !== 'postgres' ? [name] : [])));
  return [...wanted].map((name) => `"${name.replaceAll('"', '""')}"`);
}
