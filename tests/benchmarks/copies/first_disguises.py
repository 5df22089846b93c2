"""Ways to hide a copy of a Python module. The method was developed against these.

Each takes a module's syntax tree and a random generator, and changes the tree in place.
"""

import ast
import itertools

_NUMBERS = itertools.count()
_DEAD = [
    "{new} = {old}",
    "{new} = np.zeros(3) + 2.5",
    "{new} = str(type({old})) + '!'",
    "if False:\n    print({old})",
    "for {new} in range(0):\n    pass",
]
_METHODS = ("sum", "max", "min", "mean", "argmax", "argmin", "argsort", "dot")
#: Their parts are evaluated later, more than once or not at all.
_SCOPES = (ast.Lambda, ast.ListComp, ast.GeneratorExp, ast.SetComp, ast.DictComp, ast.IfExp)


def functions(tree):
    return [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]


def blocks(tree):
    return [
        block
        for function in functions(tree)
        for node in ast.walk(function)
        for name in ("body", "orelse")
        if isinstance(block := getattr(node, name, None), list) and block
    ]


def names(node, kind=ast.expr_context):
    return {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, kind)}


def variables(function):
    arguments = {node.arg for node in ast.walk(function) if isinstance(node, ast.arg)}
    return names(function, ast.Store) | arguments


def expression(text, **parts):
    texts = {name: f"({ast.unparse(part)})" for name, part in parts.items()}
    return ast.parse(text.format(**texts), mode="eval").body


def renamed(tree, rng):
    for function in functions(tree):
        own = sorted(variables(function) - {"self"})
        new = {name: f"v{rng.randrange(10**6)}" for name in own}
        for node in ast.walk(function):
            if isinstance(node, ast.Name):
                node.id = new.get(node.id, node.id)
            elif isinstance(node, ast.arg):
                node.arg = new.get(node.arg, node.arg)


def reordered(tree, rng):
    for holder in (tree, *(node for node in tree.body if isinstance(node, ast.ClassDef))):
        places = [at for at, node in enumerate(holder.body) if isinstance(node, ast.FunctionDef)]
        shuffled = rng.sample([holder.body[at] for at in places], len(places))
        for at, function in zip(places, shuffled, strict=True):
            holder.body[at] = function
    for block in blocks(tree):
        for at in range(len(block) - 1):
            a, b = block[at : at + 2]
            if all(
                isinstance(s, ast.Assign) and isinstance(s.targets[0], ast.Name) for s in (a, b)
            ):
                clash = names(a, ast.Store) & names(b) or names(b, ast.Store) & names(a)
                block[at : at + 2] = (a, b) if clash else (b, a)


def with_dead_code(tree, rng):
    for function in functions(tree):
        for block in blocks(function):
            for at in range(len(block) - 1, -1, -2):
                old = rng.choice([each.arg for each in function.args.args] or ["0"])
                dead = rng.choice(_DEAD).format(new=f"unused{next(_NUMBERS)}", old=old)
                block[at:at] = ast.parse(dead).body


def with_temporaries(tree, rng):
    class Splitter(ast.NodeTransformer):
        def visit(self, node):
            if isinstance(node, (*_SCOPES, ast.BoolOp, ast.JoinedStr)):
                return node
            self.generic_visit(node)
            if not isinstance(node, ast.Call | ast.BinOp) or rng.random() < 0.3:
                return node
            name = f"t{next(_NUMBERS)}"
            before.append(ast.Assign([ast.Name(name, ast.Store())], node, lineno=0))
            return ast.Name(name, ast.Load())

    for block in blocks(tree):
        for at in reversed(range(len(block))):
            if isinstance(block[at], ast.Assign | ast.AugAssign | ast.Return) and block[at].value:
                before = []
                if not isinstance(block[at].value, _SCOPES):
                    Splitter().generic_visit(block[at].value)
                block[at:at] = before


def with_other_idioms(tree, rng):
    class Idioms(ast.NodeTransformer):
        def visit(self, node):
            return other_idiom(self.generic_visit(node))

    Idioms().visit(tree)


def other_idiom(node):
    match node:
        case ast.Call(ast.Attribute(ast.Name("np"), "square"), [x]):
            return expression("{x} ** 2", x=x)
        case ast.Call(ast.Attribute(ast.Name("np"), "sqrt"), [x]):
            return expression("{x} ** 0.5", x=x)
        case ast.Call(ast.Attribute(ast.Name("np"), "dot"), [x, y]):
            return expression("{x} @ {y}", x=x, y=y)
        case ast.Call(ast.Attribute(ast.Name("np"), name), [x, *rest]) if name in _METHODS:
            return ast.Call(expression(f"np.asarray({{x}}).{name}", x=x), rest, node.keywords)
        case ast.Call(ast.Attribute(x, name), rest) if name in _METHODS:
            return ast.Call(expression(f"np.{name}"), [x, *rest], node.keywords)
        case ast.Call(ast.Attribute(ast.Name("np"), "arange"), [ast.Name() as n]):
            return expression("np.arange(0, {n})", n=n)
        case ast.Subscript(ast.Attribute(x, "shape"), ast.Constant(0), ast.Load()):
            return expression("len({x})", x=x)
        case ast.Attribute(x, "T"):
            return expression("np.transpose({x})", x=x)
        case ast.BinOp(x, ast.Pow(), ast.Constant(2)):
            return expression("np.square({x})", x=x)
        case ast.BinOp(x, ast.Mult(), y):
            return ast.BinOp(y, ast.Mult(), x)
        case ast.Compare(x, [ast.Gt()], [y]):
            return ast.Compare(y, [ast.Lt()], [x])
        case ast.AugAssign(target, operator, value):
            old = expression(ast.unparse(target))
            return ast.Assign([target], ast.BinOp(old, operator, value), lineno=0)
    return node


def with_helpers(tree, rng):
    helpers = []
    for function in functions(tree):
        own = variables(function)
        for node in ast.walk(function):
            is_step = isinstance(node, ast.Assign) and isinstance(node.value, ast.Call | ast.BinOp)
            is_plain = not any(isinstance(part, _SCOPES) for part in ast.walk(node))
            if is_step and is_plain and rng.random() < 0.4:
                call = f"step{next(_NUMBERS)}({', '.join(sorted(names(node.value) & own))})"
                helpers += ast.parse(f"def {call}:\n    return {ast.unparse(node.value)}").body
                node.value = expression(call)
    tree.body += helpers


#: They add up in this order.
DISGUISES = {
    "renamed": renamed,
    "reordered": reordered,
    "dead code": with_dead_code,
    "temporaries": with_temporaries,
    "idioms": with_other_idioms,
    "helpers": with_helpers,
}
