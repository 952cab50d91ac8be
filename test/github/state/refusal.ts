/** GitHub saying no. A route answers with it; a test control throws it. */
export class Refusal extends Error {
  readonly status: number;
  readonly headers: Record<string, string>;

  constructor(status: number, message: string, headers: Record<string, string> = {}) {
    super(message);
    this.status = status;
    this.headers = headers;
  }
}

export function found<Value>(value: Value | undefined, message = 'Not Found', status = 404): Value {
  if (value === undefined) throw new Refusal(status, message);
  return value;
}
