import { useMutation } from '@tanstack/react-query';
import { type ReactNode, use, useId, useState } from 'react';
import type { Project, Saved, SettingsView, SettingView } from '../../api.ts';
import { Problems } from '../agents/problems.tsx';
import { Choices } from '../parts/choices.tsx';
import { Heading } from '../parts/heading.tsx';
import { Loaded, Notice, SavedNotice } from '../parts/states.tsx';
import { post, queries, useServer } from '../server.ts';
import { SessionContext, useProject } from '../session.ts';

export function SettingsPage(): ReactNode {
  const project = useProject();
  const query = useServer<SettingsView>('/settings', { project: project?.key });
  return (
    <>
      <Heading title="Settings" />
      <Loaded query={query}>
        {(view) => project && <Form key={project.key} project={project} view={view} />}
      </Loaded>
    </>
  );
}

function Form({ project, view }: { project: Project; view: SettingsView }): ReactNode {
  const { isLocal } = use(SessionContext);
  const [chosen, setChosen] = useState<Record<string, string>>({});
  const changed = view.settings.filter(({ key, value }) => (chosen[key] ?? value) !== value);
  const save = useMutation({
    mutationFn: () =>
      post<Saved>('/api/settings', {
        project: project.key,
        changes: Object.fromEntries(changed.map(({ key }) => [key, chosen[key]])),
      }),
    onSuccess: () => queries.invalidateQueries({ queryKey: ['/settings'] }),
  });

  function choose(key: string, value: string): void {
    save.reset();
    setChosen({ ...chosen, [key]: value });
  }

  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        save.mutate();
      }}
    >
      {!project.isAdmin && <Notice tone="info">Only admins of {project.name} can change these.</Notice>}
      <Problems problems={view.problems} showsPaths />
      <fieldset
        className="card"
        aria-label="Settings"
        disabled={!project.isAdmin || view.problems.length > 0}
      >
        {view.settings.map((setting) => (
          <Setting
            key={setting.key}
            setting={setting}
            value={chosen[setting.key] ?? setting.value}
            onChange={(value) => choose(setting.key, value)}
          />
        ))}
        <footer>
          <span className="muted">
            These live in <code>{view.path}</code>
            {isLocal ? '.' : ', so saving opens a pull request.'}
          </span>
          <button
            className="button primary end"
            disabled={changed.length === 0 || save.isPending || save.isSuccess}
          >
            {isLocal ? 'Save' : 'Open a pull request'}
          </button>
        </footer>
      </fieldset>
      {save.error && <Notice tone="bad">{save.error.message}</Notice>}
      {save.data && <SavedNotice saved={save.data} />}
    </form>
  );
}

function Setting({
  setting,
  value,
  onChange,
}: {
  setting: SettingView;
  value: string;
  onChange: (value: string) => void;
}): ReactNode {
  const { label, help, inherited, options, isFree } = setting;
  const list = useId();
  const unset = `Default (${inherited})`;
  return (
    <div className="setting">
      <div>
        <h2>{label}</h2>
        <p className="muted">{help}</p>
      </div>
      {isFree ? (
        <div>
          <input
            aria-label={label}
            list={list}
            placeholder={unset}
            value={value}
            onChange={({ target }) => onChange(target.value)}
          />
          <datalist id={list}>
            {options.map((option) => (
              <option key={option.value} value={option.value} />
            ))}
          </datalist>
        </div>
      ) : (
        <Choices
          label={label}
          value={value}
          options={[{ value: '', label: unset }, ...options]}
          onChange={onChange}
        />
      )}
    </div>
  );
}
