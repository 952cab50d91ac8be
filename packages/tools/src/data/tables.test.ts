import { expect, it } from 'vitest';
import { createWorkspace, shell } from '../../../../test/support/workspace.ts';
import type { Workbench } from '../workbench.ts';
import { runPython } from './python.ts';

const CLEAN = 'date,item,price\n2026-01-13,Tea,1200.5\n2026-02-02,"Cake, large",-3.0\n';
const AS_PEOPLE_SAVE_IT = {
  'clean.csv': CLEAN,
  'german.csv':
    '\uFEFFsep=;\r\ndate;item;price\r\n13.01.26;Tea;1.200,50 €\r\n02.02.26;Cake, large;−3 €\r\n;;\r\n',
  'american.csv':
    'Report\n\n date , item,price,\n,,USD,\n1/13/2026,Tea,"$1,200.50",\n2/2/2026,"Cake, large",($3),\nTotal,,"$1,197.50",\nSource: the till\n',
  'worded.tsv':
    'date\titem\tprice\n13 Jan 2026\tTea \t1\u00A0200.5\ndate\titem\tprice\nFeb 2, 2026\tCake, large\t-3\n',
  'serial.csv': 'date,item,price\n46035,Tea,1.2005E3\n46055,"Cake, large",-3\n',
  'wrapped.json':
    '{"count":2,"data":{"rows":[{"date":"2026-01-13","item":"Tea","price":"1200.50"},{"item":"Cake, large","date":"2026-02-02","price":-3}]}}',
  'columns.json': '{"date":["2026-01-13","2026-02-02"],"item":["Tea","Cake, large"],"price":[1200.5,-3]}',
  'lines.jsonl':
    '{"date":"2026-01-13","item":"Tea","price":1200.5}\n{"date":"2026-02-02","item":"Cake, large","price":-3}\n',
};
const DOUBTFUL: Record<string, [text: string | Buffer, answer: string]> = {
  'order.csv': ['when,n\n01/02/2026,1\n', "'01/02/2026' in row 2, where the day or the month may be first"],
  'mark.csv': ['a;n\nx;1.234\n', "'1.234' in row 2, where the mark may be"],
  'marks.csv': ['a;n\nx;1.5\ny;2,5\n', 'mixes decimal marks'],
  'ragged.csv': ['a,n\nx,1\nz,3\ny,2,5\n', 'Row 4 has 3 cells'],
  'headless.csv': ['x,1\ny,2\n', 'Set header_row'],
  'quote.csv': ['a,n\n"x,1\ny,2\n', 'row 2 is never closed'],
  'latin.csv': [Buffer.from('a\ncafé\n', 'latin1'), 'Set encoding'],
  'fake.xlsx': ['a,n', 'not an xlsx workbook'],
  'empty.csv': ['\n', 'holds no data'],
  'codes.csv': [
    'zip,region,card\n01234,NA,12345678901234567\n',
    'zip,region,card\n01234,NA,12345678901234567',
  ],
  'accents.csv': ['a,n\ncaf\u00E9,1\ncafe\u0301,2\n', 'caf\u00E9,1\ncaf\u00E9,2'],
  'money.csv': ['a,n\nx,$1\ny,€2\n', 'x,$1'],
};

const LOAD_ALL = `import glob, json, openpyxl, datetime
book = openpyxl.Workbook()
book.active['A1'] = 'About this file'
sheet = book.create_sheet('Sales')
for row in [['Sales'], [], [None, 'date', 'item', 'price'], [None, datetime.date(2026, 1, 13), 'Tea', 1200.5], [None, '2026-02-02', 'Cake, large', '-3']]:
    sheet.append(row)
book.save('book.xlsx')
def attempt(path, **options):
    try:
        return load(path, **options).to_csv(index=False)
    except Exception as error:
        return f'{type(error).__name__}: {error}'
told = attempt('order.csv', day_first=True) + attempt('mark.csv', decimal=',') + attempt('headless.csv', header_row=0)
print(json.dumps({'told': told, **{path: attempt(path) for path in glob.glob('*.*')}}))`;

async function python(files: Parameters<typeof createWorkspace>[0], env = {}) {
  const { workspace } = await createWorkspace(files, { env });
  const workbench = { workspace, commandTimeMs: 60_000 } as Workbench;
  return {
    workspace,
    run: (code: string) => runPython(workbench, 'analyse', { code }, new AbortController().signal),
  };
}

it('reads a table the same however it was saved, and asks where a value could mean two things', async () => {
  const doubtful = Object.entries(DOUBTFUL);
  const { run } = await python({
    ...AS_PEOPLE_SAVE_IT,
    ...Object.fromEntries(doubtful.map(([name, [text]]) => [name, text])),
  });
  expect(JSON.parse((await run(LOAD_ALL)).printed)).toEqual({
    ...Object.fromEntries([...Object.keys(AS_PEOPLE_SAVE_IT), 'book.xlsx'].map((name) => [name, CLEAN])),
    ...Object.fromEntries(doubtful.map(([name, [, answer]]) => [name, expect.stringContaining(answer)])),
    told: 'when,n\n2026-02-01,1\na,n\nx,1234\ncolumn_1,column_2\nx,1\ny,2\n',
  });
});

it('says how to install pandas when no Python has it', async () => {
  const { workspace, run } = await python(
    { 'hide.sh': 'type() { echo /bin/false; }' },
    { BASH_ENV: 'hide.sh' },
  );
  expect(await shell(workspace, 'type -ap python3')).toBe('/bin/false');
  await expect(run('1')).rejects.toThrow('apt-get install python3-pandas');
});
