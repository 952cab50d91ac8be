import { describe, expect, it } from 'vitest';
import { stripHeader } from '../index.ts';
import { agentIn, agentWith, load, READ_ONLY, withHeader } from '../registry.fixture.ts';

const CLEAN = withHeader('description: Reviews\ntools: [read, grep]');

describe('a file as people save it', () => {
  it.each([
    ['a byte-order mark and CRLF', `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`],
    ['CR alone', CLEAN.replaceAll('\n', '\r')],
    ['trailing spaces', CLEAN.replaceAll('\n', ' \t\n')],
    ['blank lines first', `\n \n${CLEAN}`],
    ['an HTML comment first', `<!-- generated\n\n  file -->\n${CLEAN}`],
    ['a title first', `# Reviewer\n\n${CLEAN}`],
    ['a fence around the file', `\`\`\`\`chatagent\n${CLEAN}\`\`\`\`\n`],
    [
      'a fence around the header',
      '```yaml\n---\ndescription: Reviews\ntools: [read, grep]\n---\n```\nReview it.',
    ],
    ['long rules', CLEAN.replaceAll('---', '--------')],
    ['a named language', CLEAN.replace('---', '---yaml')],
    ['dots to close', CLEAN.replace('\n---', '\n...')],
    ['everything indented', CLEAN.replace(/^/gm, '  ')],
    ['keys in capitals', withHeader('Description: Reviews\nTOOLS: Read, Grep')],
    ['quoted keys', withHeader('"description": Reviews\n"tools" : Read Grep')],
    ['JSON', withHeader('{"description": "Reviews", "tools": ["read", "grep"]}')],
    ['smart quotes', withHeader('description: “Reviews”\ntools: [“read”, ‘grep’]')],
    ['no-break spaces', withHeader('description:\u00A0Reviews\ntools:\u00A0read,\u00A0grep')],
    ['tabs', withHeader('description:\tReviews\ntools:\n\t- read\n\t- grep')],
    ['comments', withHeader('# Who\ndescription: Reviews\n# What\ntools: read, grep # not bash')],
    ['a key repeated exactly', withHeader('description: Reviews\ntools: read, grep\ntools: read, grep')],
    ['comments after text', withHeader('name: a # short\ndescription: Reviews  # true\ntools: read, grep')],
    ['an anchor', withHeader('description: Reviews\nkit: &kit [read, grep]\ntools: *kit')],
    ['settings under metadata', withHeader('description: Reviews\nmetadata:\n  tools: read, grep')],
    [
      'faults in ignored keys',
      withHeader('description: Reviews\nvibe: @a: b\nhandoffs:\n  - a: 1\n   - b\ntools: read, grep'),
    ],
  ])('reads the same with %s', (_, text) => {
    expect(agentIn(load(text))).toEqual({
      ...agentIn(load(CLEAN)),
      description: 'Reviews',
      tools: ['read', 'grep'],
    });
  });

  it.each([
    ['Use when: asked', 'Use when: asked'],
    ['Fix issue #12 fast', 'Fix issue #12 fast'],
    ['[WIP] *new* reviewer', '[WIP] *new* reviewer'],
    ["'It's good'", "It's good"],
    ['"Quick" reviews', '"Quick" reviews'],
    ['"Reads C:\\src"', 'Reads C:\\src'],
    ['"Never closed', '"Never closed'],
    ['>\n  Two\n  lines', 'Two lines'],
    ['\n  Below: the key', 'Below: the key'],
    [
      'Examples:\n<example>\nContext: a\nuser: "b"\n</example>',
      'Examples: <example> Context: a user: "b" </example>',
    ],
  ])('keeps the description %j and the restriction after it', (written, description) => {
    expect(agentWith(`description: ${written}\ntools: Read`)).toMatchObject({ description, tools: ['read'] });
  });

  it.each([
    '# Reviewer\n\nReview it.',
    '# Reviewer\n\n---\n\nOutput: a table\n\n---\n',
    'Write agents like this:\n\n```\n---\ntools: all\n---\n```\n',
  ])('gives the read-only kit to %j, which has no header', (text) => {
    expect(agentIn(load(text))).toMatchObject({ tools: READ_ONLY.split(' '), prompt: text.trim() });
  });

  it('only reports a value that restricts nothing', () => {
    expect(load(withHeader('model: {id: a}\noutput: a table\ntools: Read'))).toMatchObject({
      agents: [{ tools: ['read'], models: [] }],
      problems: [
        { line: 2, severity: 'warning' },
        { line: 3, severity: 'warning' },
      ],
    });
  });

  it('leaves rules and braces in the body alone', () => {
    expect(agentIn(load(`${CLEAN}\n---\ntools: all\n---\n{{task}}`)).prompt).toBe(
      'Review it.\n\n---\ntools: all\n---\n{{task}}',
    );
  });
});

describe('a file that cannot be read in full', () => {
  const bomb = Array.from(
    { length: 12 },
    (_, level) => `k${level + 1}: &k${level + 1} [${`*k${level},`.repeat(9)}]`,
  );

  it.each([
    ['---js\n{tools: String(1)}\n---\nx', 1, 'must be YAML'],
    ['+++\ntools = []\n+++\nx', 1, 'must be YAML'],
    ['\n---\ntools: []\nReview it.', 2, 'never closed'],
    ['---\ndescription: a\n\nReview it.\n\n---\nMore', 4, 'Close it'],
    ['---\ndescription: a\n--- b\ntools: []\n---\nx', 3, 'alone on its line'],
    ['description: a\ntools: []\n---\nx', 1, 'not in a header'],
    ['—\ntools: []\n—\nx', 2, 'not in a header'],
    ['Here it is:\n\n---\ntools: []\n---\nx', 4, 'not in a header'],
    [withHeader('description: a\n  tools: Read'), 3, 'part of `description`'],
    [withHeader('description: a\ntools = Read'), 3, 'part of `description`'],
    [withHeader('description: a\nallowed tools: Read'), 3, 'part of `description`'],
    [withHeader('description: a\n“tools”: Read'), 3, 'part of `description`'],
    [withHeader('description: a\n\u200Btools: Read'), 3, 'part of `description`'],
    [withHeader('color: red\n  write: false'), 3, 'part of `color`'],
    [withHeader('description: |\n  a\n tools: Read'), 4, 'part of `description`'],
    [withHeader('description: a\ntools:Read'), 3, 'not valid YAML'],
    [withHeader('tools:Read'), 2, 'space after the colon'],
    [withHeader('tools: [read'), 2, 'not valid YAML'],
    [withHeader('tools:\n  - "*"\n  - !bash'), 4, 'not valid YAML'],
    [withHeader('tools: Read\nTools: Bash'), 3, 'line 2'],
    [withHeader('tools:\n  bash: false\n  bash: true'), 4, 'twice'],
    [withHeader('tools:\n  bash: maybe'), 2, 'true or false'],
    [withHeader('tools:\nbash: false'), 3, 'looks like a restriction'],
    [withHeader('tools: 3'), 2, 'list of tool names'],
    [withHeader('tools: Bash(git:*'), 2, 'brackets'],
    [withHeader('tools: all, except Bash'), 2, 'exceptions'],
    [withHeader('toosl: Read'), 2, 'Did you mean `tools`'],
    [withHeader('disalowedTools: Bash'), 2, 'Did you mean `disallowed_tools`'],
    [withHeader('sandbox_mode: read-only'), 2, 'looks like a restriction'],
    [withHeader('base: &base {tools: []}\n<<: *base'), 3, '<<'],
    [withHeader('disallowedTools: Wirte'), 2, 'Did you mean "write"'],
    [withHeader('disallowedTools: file_writer'), 2, 'no tool called'],
    [withHeader('write: never'), 2, 'true or false'],
    [withHeader('permission:\n  bash: denny'), 2, 'allow, ask or deny'],
    [withHeader('permission:\n  bash:\n  "*": deny'), 2, 'allow, ask or deny'],
    [withHeader('permissionMode: plann'), 2, 'plan'],
    [withHeader('max_turns: 0'), 2, 'above zero'],
    [withHeader('max_cost: 0,50'), 2, 'dollars'],
    [withHeader('timeout: 30'), 2, 'unit'],
    [withHeader('kind: remote'), 2, 'remote'],
    [withHeader('input: &self {a: *self}'), 2, 'cannot be read'],
    [withHeader(['k0: &k0 [x]', ...bomb].join('\n')), 4, 'cannot be read'],
    [withHeader(`description: ${'a'.repeat(40_000)}`), 1, '32 KB'],
    [Buffer.from(`\uFEFF${CLEAN}`, 'utf16le'), 1, 'UTF-8'],
    [Buffer.from(CLEAN, 'utf16le'), 1, 'UTF-8'],
    [Buffer.from(withHeader('description: café'), 'latin1'), 2, 'UTF-8'],
    [withHeader('\n'.repeat(200_000)), 1, '1,000 lines'],
    [' \n', 1, 'empty'],
    ['a'.repeat(256 * 1024 + 1), 1, '256 KB'],
  ])('is refused with its line and cause (%#)', (text, line, cause) => {
    expect(load(text)).toMatchObject({
      agents: [],
      problems: [{ path: 'a.md', line, severity: 'error', message: expect.stringContaining(cause) }],
    });
  });
});

it.each([
  ['---\r\napplyTo: "**"\r\n---\r\n  Keep\r\nthis\r\n', '  Keep\r\nthis\r\n'],
  ['Plain\n---\ntext', 'Plain\n---\ntext'],
  ['---\nJust prose\n---\nmore', '---\nJust prose\n---\nmore'],
  ['---\nopen: true\n', '---\nopen: true\n'],
])('strips only a real header from %j', (text, body) => {
  expect(stripHeader(text)).toBe(body);
});
