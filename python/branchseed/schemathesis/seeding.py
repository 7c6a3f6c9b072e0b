"""The hooks."""

import threading
import warnings
from collections import OrderedDict
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from copy import deepcopy
from types import EllipsisType
from typing import Any

from hypothesis import strategies as st
from schemathesis import BaseSchema, Case, GenerationMode, HookContext, Response
from schemathesis.core import NOT_SET
from schemathesis.core.failures import Failure
from schemathesis.core.parameters import ParameterLocation
from schemathesis.core.result import Ok
from schemathesis.generation.meta import TestPhase
from schemathesis.generation.value import GeneratedValue
from schemathesis.hooks import GLOBAL_HOOK_DISPATCHER
from schemathesis.openapi.checks import AuthScenario, IgnoredAuth
from schemathesis.specs.openapi.schemas import OpenApiSchema

from branchseed._native import UsageError
from branchseed.engine import Engine, StrPath
from branchseed.schemathesis.binding import CONTAINERS, AnyOperation, Binding, handler_for
from branchseed.schemathesis.credentials import has_solved_credential
from branchseed.schemathesis.merging import changes
from branchseed.schemathesis.mixing import apply_seed
from branchseed.schemathesis.responses import returned_by
from branchseed.schemathesis.sending import send_like
from branchseed.web import Application, Draw, Operation, Parts

_REMEMBERED = 4096  # Seeded cases, and tickets of one strategy.
_REPLANS = 8  # Of one operation, for explicit bodies. Later ones are only laid over the seeds.

# Ticket 0, to which Hypothesis shrinks, is for no seed.
_TICKETS = st.integers(0, 2**20)


def install(
    source: StrPath | Engine | EllipsisType = ...,
    *,
    schema: BaseSchema | None = None,
    bodies: Mapping[str, Any] | None = None,
    record: bool = False,
    prepare: bool = True,
) -> "Seeding":
    """Seed Schemathesis from an application's source: a folder, a file or an Engine.

    With `schema`, only that schema is seeded. `bodies` has a partial body for each "METHOD /path".
    `record` records the application's operands, where it runs in this process. Without `prepare`,
    no request is sent to create what a seed has found missing.
    """
    engine = source if isinstance(source, Engine) else Engine(source)
    return Seeding(engine, schema, bodies, record, prepare)


class Seeding:
    """Installed hooks. Leaving it as a context manager removes them."""

    def __init__(
        self,
        engine: Engine,
        schema: BaseSchema | None,
        bodies: Mapping[str, Any] | None,
        record: bool,
        prepare: bool,
    ) -> None:
        self.application = Application(engine)
        if not self.application.operations:
            raise UsageError(
                f"No Flask, FastAPI or Django operation was found under {engine.source}; "
                "pass the application's folder."
            )
        self._bodies = dict(bodies or {})
        self._prepares = prepare
        self._lock = threading.RLock()
        self._drawing = threading.local()
        self._schemas: list[object] = []
        self._bindings: dict[tuple[int, str], Binding] = {}
        self._described: dict[object, tuple[object, int]] = {}
        self._seeded: OrderedDict[str, Draw] = OrderedDict()  # By the case's id.
        self._exits = ExitStack()
        if record:
            self._exits.enter_context(engine.recording())
        hooks: dict[str, Callable[..., Any]] = {
            "before_generate_case": self._strategy,
            "map_case": self._keep_body_in_coverage,
            "after_call": self._learn,
            "filter_failure": self._is_real,
        }
        for part, container in {**CONTAINERS, "body": "body"}.items():
            hooks[f"before_generate_{container}"] = self._noting(part)
        dispatcher = GLOBAL_HOOK_DISPATCHER if schema is None else schema.hooks
        for name, hook in hooks.items():
            dispatcher.register_hook_with_name(hook, name)
            self._exits.callback(dispatcher.unregister, hook)

    def uninstall(self) -> None:
        """Remove the hooks, and stop recording."""
        self._exits.close()

    def __enter__(self) -> "Seeding":
        return self

    def __exit__(self, *_details: object) -> None:
        self.uninstall()

    def _binding(self, operation: AnyOperation | None) -> Binding | None:
        if operation is None or not isinstance(operation.schema, OpenApiSchema):
            return None
        with self._lock:
            raw = operation.schema.raw_schema
            # All at once, since one operation's goals may call for requests to another.
            if not any(raw is known for known in self._schemas):
                self._schemas.append(raw)
                self._bind_schema(operation.schema)
            return self._bind(operation)

    def _bind_schema(self, schema: OpenApiSchema) -> None:
        found = [one.ok() for one in schema.get_all_operations() if isinstance(one, Ok)]
        if not [operation for operation in found if self._bind(operation).handler]:
            warnings.warn("No operation of the schema matches a route of the source.", stacklevel=2)
        for label in self._bodies:
            method, _, path = label.partition(" ")
            if method.lower() not in schema.raw_schema.get("paths", {}).get(path, ()):
                warnings.warn(f"`bodies` names {label!r}, which the schema lacks.", stacklevel=2)

    def _bind(self, operation: AnyOperation) -> Binding:
        key = (id(operation.schema.raw_schema), operation.label)
        if key not in self._bindings:
            handler = handler_for(operation, self.application.operations)
            binding = Binding(operation, handler, self._bodies.get(operation.label, NOT_SET))
            self._bindings[key] = binding
            self._describe(binding, binding.body)
        return self._bindings[key]

    def _describe(self, binding: Binding, body: Any) -> None:
        known, count = self._described.get(binding.handler, (None, 0))
        if binding.handler is None or known == (binding, body):
            return
        if count < _REPLANS or body is binding.body:
            kept = body if body is NOT_SET else deepcopy(body)
            self._described[binding.handler] = ((binding, kept), count + 1)
            self.application.describe(binding.handler, binding.schemas(), binding.given(body))

    def _noting(self, part: str) -> Callable[..., Any]:
        """Notes what was generated. Whatever else a case holds is the user's: auth, say."""

        def note(value: Any) -> Any:
            plain = value.value if isinstance(value, GeneratedValue) else value
            if hasattr(self._drawing, "generated"):
                self._drawing.generated[part] = deepcopy(plain)
            return value

        return lambda _context, strategy: strategy.map(note)

    def _strategy(
        self, context: HookContext, strategy: st.SearchStrategy[Case[Any]]
    ) -> st.SearchStrategy[Case[Any]]:
        binding = self._binding(context.operation)
        if binding is None:
            return strategy
        if binding.handler is not None:
            self.application.requests(binding.handler)  # Solving here keeps the draws quick.
        # Hypothesis replays and shrinks, so a ticket must keep its seed.
        dealt: dict[int, Draw | None] = {}

        @st.composite
        def seeded(draw: st.DrawFn) -> Case[Any]:
            generated = self._drawing.generated = dict[str, Any]()
            case = draw(strategy)
            del self._drawing.generated
            meta = case._meta
            # In a stateful step, the links decide the values.
            if meta is None or meta.phase.name != TestPhase.FUZZING:
                return case
            users = self._users_parts(binding, case, generated)
            is_explicit = "body" not in generated and isinstance(case.body, dict | list)
            is_whole = self._fill_body(draw, binding, case, users, is_explicit)
            if binding.handler is None or not meta.generation.mode.is_positive:
                return case
            ticket = draw(_TICKETS) + (0 if is_whole else 1)
            with self._lock:
                self._describe(binding, users[binding.body_part] if is_explicit else binding.body)
                if ticket not in dealt:
                    if len(dealt) >= _REMEMBERED:
                        dealt.clear()
                    again = ticket % 2 == 1 or not is_whole
                    dealt[ticket] = (
                        self.application.draw(binding.handler, again) if ticket else None
                    )
                seed = dealt[ticket]
                if seed is not None and apply_seed(binding, case, seed, users):
                    self._remember(case, seed)
            return case

        return seeded()

    @staticmethod
    def _users_parts(binding: Binding, case: Case[Any], generated: Parts) -> Parts:
        present = binding.parts_of(case)
        users = {
            part: changes(binding.parameters(part, generated.get(part)), present[part])
            for part in CONTAINERS
        }
        body = binding.body
        if "body" not in generated and case.body is not NOT_SET:
            body = case.body
        elif isinstance(case.body, dict) and (changed := changes(generated["body"], case.body)):
            body = binding.keep_body(changed, body)
        return users if body is NOT_SET else {**users, binding.body_part: body}

    @staticmethod
    def _fill_body(
        draw: st.DrawFn, binding: Binding, case: Case[Any], users: Parts, is_explicit: bool
    ) -> bool:
        """Combines the user's body with a generated one. False if that breaks the schema."""
        operation = case.operation
        is_negative = case._meta is not None and case._meta.is_negative_at(ParameterLocation.BODY)
        if is_negative or not operation.body or (binding.body is NOT_SET and not is_explicit):
            return True
        base = case.body
        if is_explicit:
            mode = GenerationMode.POSITIVE
            base = draw(operation.schema.get_case_strategy(operation, generation_mode=mode)).body
        case.body = deepcopy(binding.keep_body(base, users[binding.body_part]))
        case.media_type = binding.media_type
        return binding.is_valid(case, binding.body_part, case.body)

    def _keep_body_in_coverage(self, context: HookContext, case: Case[Any]) -> Case[Any]:
        binding = self._binding(context.operation) if self._bodies else None
        meta = case._meta
        if binding is None or binding.body is NOT_SET or meta is None:
            return case
        if meta.phase.name == TestPhase.COVERAGE and meta.generation.mode.is_positive:
            body = binding.keep_body(case.body, binding.body)
            if case.media_type == binding.media_type and binding.is_valid(case, "body", body):
                case.body = deepcopy(body)
        return case

    def _learn(self, context: HookContext, case: Case[Any], response: Response) -> None:
        binding = self._binding(context.operation)
        if binding is None or binding.handler is None or case.method != binding.handler.method:
            return
        is_served = response.status_code < 400
        sent = binding.parts_of(case) if is_served else {}
        lacking = self.application.answered(
            binding.handler,
            response.status_code,
            {part: sent[part] for part in ("path", binding.body_part) if part in sent},
            returned_by(response) if is_served else {},
            self._seeded.get(case.id),
        )
        if self._prepares and case._meta is not None:  # One of our own has none.
            self._prepare(lacking, case, response)

    def _prepare(
        self, earlier: Iterable[tuple[Operation, Draw]], case: Case[Any], response: Response
    ) -> None:
        """Sends what a seed relies on, as far as the user has those operations fuzzed."""
        schema = case.operation.schema
        for handler, seed in earlier:
            selected = [
                self._binding(one.ok())
                for one in schema.get_all_operations()
                if isinstance(one, Ok)
            ]
            binding = next((one for one in selected if one and one.handler == handler), None)
            if (
                binding is None
                or not schema.config.phases_for(operation=binding.operation).fuzzing.enabled
            ):
                return
            own = binding.operation.Case()
            users = binding.given(binding.body)
            users["cookie"] = {**binding.parameters("cookie", case.cookies), **users["cookie"]}
            if not apply_seed(binding, own, seed, users):
                return
            self._remember(own, seed)
            try:
                answer = send_like(own, case, response)
            except Exception:
                return  # An application in this process has crashed, as its own test will show.
            if answer is None or answer.status_code >= 400:
                return

    def _remember(self, case: Case[Any], seed: Draw) -> None:
        with self._lock:
            self._seeded[case.id] = seed
            if len(self._seeded) > _REMEMBERED:
                self._seeded.popitem(last=False)

    def _is_real(
        self, _context: HookContext, failure: Failure, case: Case[Any], response: Response
    ) -> bool:
        """`ignored_auth` takes every generated credential for a wrong one; a seed's may not be."""
        seed = self._seeded.get(case.id)
        return not (
            seed is not None
            and isinstance(failure, IgnoredAuth)
            and failure.scenario == AuthScenario.GENERATED_AUTH
            and has_solved_credential(case, response, seed.parts)
        )
