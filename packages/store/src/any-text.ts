import { OperationNodeTransformer } from 'kysely';
import type { KyselyPlugin, PrimitiveValueListNode, UnknownRow, ValueNode } from 'kysely';

/* oxlint-disable no-control-regex -- control characters are the subject here */

/** PostgreSQL refuses NUL, and UTF-8 cannot hold half a surrogate pair. Each is stored as U+0001 and its code. */
function escapeText(text: string): string {
  return text.replace(/[\0\x01\p{Surrogate}]/gu, (unit) => {
    return `\x01${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  });
}

function unescapeText(text: string): string {
  return text.replace(/\x01([\da-f]{4})/g, (_, code: string) => String.fromCharCode(parseInt(code, 16)));
}

class ParameterEscaper extends OperationNodeTransformer {
  protected override transformValue(node: ValueNode): ValueNode {
    return { ...node, value: escapeValue(node.value) };
  }

  protected override transformPrimitiveValueList(node: PrimitiveValueListNode): PrimitiveValueListNode {
    return { ...node, values: node.values.map(escapeValue) };
  }
}

const escaper = new ParameterEscaper();

/** Lets every text column hold any JavaScript string. */
export const anyText: KyselyPlugin = {
  transformQuery: ({ node }) => escaper.transformNode(node),
  transformResult: async ({ result }) => ({ ...result, rows: result.rows.map(unescapeRow) }),
};

function escapeValue(value: unknown): unknown {
  return typeof value === 'string' ? escapeText(value) : value;
}

function unescapeRow(row: UnknownRow): UnknownRow {
  const columns = Object.entries(row);
  return Object.fromEntries(
    columns.map(([name, value]) => [name, typeof value === 'string' ? unescapeText(value) : value]),
  );
}
