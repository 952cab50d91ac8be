"""Makes modules of `SOURCES`, which is put before this text, and gives `REQUEST` to the last one's `main`."""
import json
import sys
import types

for name, source in SOURCES:
    module = sys.modules[name] = types.ModuleType(name)
    exec(compile(source, f"{name}.py", "exec"), module.__dict__)
answer = module.main(json.loads(REQUEST))
print(f"\n@muster-answer {json.dumps(answer)}", file=sys.__stdout__)
