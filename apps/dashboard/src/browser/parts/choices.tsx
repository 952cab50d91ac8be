import { type ReactNode, useId } from 'react';

interface Props {
  label: string;
  value: string;
  options: { value: string; label: string; isAllowed?: boolean }[];
  onChange: (value: string) => void;
}

/** Radio buttons drawn as one control. */
export function Choices({ label, value, options, onChange }: Props): ReactNode {
  const name = useId();
  return (
    <div className="choices" role="radiogroup" aria-label={label}>
      {options.map((option) => (
        <label
          key={option.value}
          title={option.isAllowed === false ? 'Over the operator’s maximum' : undefined}
        >
          <input
            type="radio"
            name={name}
            checked={option.value === value}
            disabled={option.isAllowed === false}
            onChange={() => onChange(option.value)}
          />
          {option.label}
        </label>
      ))}
    </div>
  );
}
