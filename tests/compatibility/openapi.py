"""What in a new OpenAPI schema would break a program that was written against an old one."""

METHODS = ("get", "put", "post", "patch", "delete")
LOWER_LIMITS = ("minimum", "minLength", "minItems")
UPPER_LIMITS = ("maximum", "maxLength", "maxItems")
PREVIEW = {"$ref": "#/components/schemas/Preview"}  # only for a program that asks for one


def breaking_changes(old, new):
    return sorted(set(_Comparison(old, new).routes()))


class _Comparison:
    """An input may come to accept more, and an output to promise more. `sent` says that it is an input."""

    def __init__(self, old, new):
        self.old, self.new = old, new
        self._open = set()

    def routes(self):
        for path, old in self.old["paths"].items():
            if path not in self.new["paths"]:
                yield f"{path}: route removed"
                continue
            for method in (method for method in METHODS if method in old):
                where = f"{method.upper()} {path}"
                if new := self.new["paths"][path].get(method):
                    yield from self.inputs(where, old[method], new)
                    yield from self.responses(where, old[method]["responses"], new["responses"])
                else:
                    yield f"{where}: method removed"

    def inputs(self, where, old, new):
        if _is_public(old) and not _is_public(new):
            yield f"{where}: signing in newly required"
        before, after = ({(p["in"], p["name"]): p for p in o.get("parameters", [])} for o in (old, new))
        for key in before.keys() | after.keys():
            here = f"{where} {key[1]}"
            if key not in after:
                yield f"{here}: parameter removed"
                continue
            if after[key].get("required") and not before.get(key, {}).get("required"):
                yield f"{here}: parameter newly required"
            if key in before:
                yield from self.schema(here, before[key]["schema"], after[key]["schema"], sent=True)
        before, after = old.get("requestBody", {}), new.get("requestBody", {})
        if after.get("required") and not before.get("required"):
            yield f"{where}: body newly required"
        yield from self.content(f"{where} request", before, after, sent=True)

    def responses(self, where, old, new):
        for status, response in old.items():
            if status in new:
                yield from self.content(f"{where} {status}", response, new[status], sent=False)
            else:
                yield f"{where} {status}: status removed"

    def content(self, where, old, new, sent):
        for media, before in old.get("content", {}).items():
            if (after := new.get("content", {}).get(media)) is None:
                yield f"{where}: {media} removed"
            else:
                yield from self.schema(where, before.get("schema", {}), after.get("schema", {}), sent)

    def schema(self, where, old, new, sent):
        pair = (id(old), id(new), sent)
        if pair in self._open:  # a shape that contains itself
            return []
        self._open.add(pair)
        found = list(self.union(where, _forms(self.old, old), _forms(self.new, new), sent))
        self._open.remove(pair)
        return found

    def union(self, where, old, new, sent):
        needed, offered = (old, new) if sent else (new, old)
        for form in needed:
            matches = [other for other in offered if _fits(form, other)]
            if not matches:
                is_null = form.get("type") == "null" and not sent
                yield f"{where}: {'turned nullable' if is_null else 'type changed'}"
        for form in old:
            matches = [other for other in new if _fits(form, other) or _fits(other, form)]
            yield from min((list(self.form(where, form, m, sent)) for m in matches), key=len, default=[])

    def form(self, where, old, new, sent):
        if "enum" in new:
            yield from (f"{where}: value {v!r} removed" for v in old.get("enum", []) if v not in new["enum"])
        if sent and _is_narrower(old, new):
            yield f"{where}: accepts less"
        required_before, required_now = set(old.get("required", [])), set(new.get("required", []))
        if sent:
            yield from (f"{where}.{name}: field newly required" for name in required_now - required_before)
        for name, before in old.get("properties", {}).items():
            if name not in new.get("properties", {}):
                yield f"{where}.{name}: field removed"
                continue
            if not sent and name in required_before - required_now:
                yield f"{where}.{name}: turned optional"
            yield from self.schema(f"{where}.{name}", before, new["properties"][name], sent)
        for before, after in zip(_parts(old), _parts(new), strict=False):
            yield from self.schema(f"{where}[]", before, after, sent)
        if len(_parts(old)) > len(_parts(new)) and not sent:
            yield f"{where}[]: type changed"


def _forms(document, schema):
    """The alternatives that a schema allows, each with one type at most, however it spells them."""
    if "$ref" in schema:
        return _forms(document, document["components"]["schemas"][schema["$ref"].rpartition("/")[2]])
    if "allOf" in schema:
        [only] = schema["allOf"]
        return _forms(document, only)
    if options := schema.get("anyOf") or schema.get("oneOf"):
        return [form for option in options if option != PREVIEW for form in _forms(document, option)]
    if "const" in schema:
        schema = schema | {"enum": [schema["const"]]}
    types = schema.get("type") or [_type_of(value) for value in schema.get("enum", [])] or [None]
    return [schema | {"type": name} for name in ([types] if isinstance(types, str) else set(types))]


def _type_of(value):
    return {str: "string", int: "integer", float: "number", bool: "boolean"}.get(type(value), "null")


def _fits(form, other):
    return other["type"] in (None, form["type"]) or (form["type"], other["type"]) == ("integer", "number")


def _parts(form):
    inner = [*form.get("prefixItems", []), form.get("items"), form.get("additionalProperties")]
    return [part for part in inner if isinstance(part, dict)]


def _is_narrower(old, new):
    return (
        ("enum" in new and "enum" not in old)
        or any(name in new and (name not in old or new[name] > old[name]) for name in LOWER_LIMITS)
        or any(name in new and (name not in old or new[name] < old[name]) for name in UPPER_LIMITS)
    )


def _is_public(operation):
    return {} in (operation.get("security") or [{}])
