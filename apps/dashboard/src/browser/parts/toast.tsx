import { X } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { Ticked } from './ticked.tsx';

let show: (message: string) => void = () => {};

/** Says why something that was clicked did not happen. It stays until it is dismissed. */
export function toast({ message }: Error): void {
  show(message);
}

export function Toast(): ReactNode {
  const [message, setMessage] = useState('');
  useEffect(() => {
    show = setMessage;
  }, []);

  return (
    message && (
      <div className="toast" role="alert">
        <p>
          <Ticked text={message} />
        </p>
        <button className="button quiet" aria-label="Dismiss" onClick={() => setMessage('')}>
          <X />
        </button>
      </div>
    )
  );
}
