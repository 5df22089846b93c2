"""How a student might hide a copied NumPy assignment, written blind to the similarity check.

Like the student, the rewrites assume ordinary numerical code: what has `.shape` is an array.
"""

import ast
import builtins
import re
from ast import unparse
from itertools import pairwise

WORDS = "val res tmp arr acc cur out mat vec part term aux item buf data num total work"
ENDINGS = ["", "", "", "1", "2", "s", "_new", "_all", "_i", "Val", "_mat"]
HARMLESS = re.compile(
    r"(np|numpy|math)\.(?!random|put|copyto|fill|place|set|save)\w+|x?range|len|int|float|abs"
    r"|(.*\.)?(sum|mean|max|min|argmax|argmin|argsort|dot|reshape|astype|copy|transpose)"
)
LAZY = (ast.Lambda, ast.IfExp, ast.BoolOp, ast.JoinedStr, ast.Compare, ast.GeneratorExp)
LAZY += (ast.ListComp, ast.SetComp, ast.DictComp)
SIMPLE = (ast.Assign, ast.AugAssign, ast.Return, ast.Expr)
JUMPS = (ast.Return, ast.Break, ast.Continue, ast.Raise, ast.Assert, ast.Yield, ast.Delete)
SCOPES = (ast.FunctionDef, ast.Lambda, ast.Global, ast.Nonlocal, ast.alias, ast.ExceptHandler)
is_new = re.compile(r"np\.(zeros|zeros_like|sum|dot|exp|max)\(.*\)|.*\.shape\[\d\]").fullmatch


def code(text):
    return ast.parse(text).body


def find(kinds, *roots):
    return [node for root in roots for node in ast.walk(root) if isinstance(node, kinds)]


def names(*roots, ctx=ast.expr_context):
    return {node.id for node in find(ast.Name, *roots) if isinstance(node.ctx, ctx)}


def stored(node):
    return isinstance(getattr(node, "ctx", None), ast.Store)


def variables(function):
    return names(function, ctx=ast.Store) | {node.arg for node in find(ast.arg, function)}


def functions(tree):
    owners = [tree, *find(ast.ClassDef, tree)]
    return [node for owner in owners for node in owner.body if isinstance(node, ast.FunctionDef)]


def blocks(function):
    fields = [getattr(n, f, None) for n in find(ast.stmt, function) for f in ("body", "orelse")]
    return [block for block in fields if block]


def effects(node):
    calls = find(ast.Call, node)
    return [c for c in calls if not HARMLESS.fullmatch(unparse(c.func)) or "out=" in unparse(c)]


def namer(tree, rng):
    """Return a function that makes up unused names, in the style of the old one if given."""
    taken = {*re.findall(r"\w+", unparse(tree)), *dir(builtins)}

    def fresh(old=""):
        name = rng.choice(WORDS.split()) + rng.choice(ENDINGS)
        name = rng.choice([name, name, f"my_{old}", f"{old[:3]}_{name}"]) if old else name
        while name in taken:
            name += rng.choice("123456789")
        taken.add(name)
        return name

    return fresh


def replace(root, old, new):
    class Replace(ast.NodeTransformer):
        def visit(self, node):
            return new if node is old else self.generic_visit(node)

    ast.fix_missing_locations(Replace().visit(root))


def rename(function, old, fresh):
    new = {name: fresh(name) for name in sorted(old)}
    for node in find((ast.Name, ast.arg), function):
        field = "id" if isinstance(node, ast.Name) else "arg"
        setattr(node, field, new.get(getattr(node, field), getattr(node, field)))


def renamed(tree, rng):
    """Rename variables and parameters, except those passed by keyword, and drop docstrings."""
    fresh = namer(tree, rng)
    outer = [node for node in tree.body if not isinstance(node, ast.FunctionDef | ast.ClassDef)]
    keep = {"self", *dir(builtins), *names(*outer), *(k.arg for k in find(ast.keyword, tree))}
    keep |= {node.name for node in find((ast.FunctionDef, ast.ExceptHandler), tree)}
    keep |= {node.asname or node.name.split(".")[0] for node in find(ast.alias, tree)}
    keep |= {name for node in find((ast.Global, ast.Nonlocal), tree) for name in node.names}
    for function in functions(tree):
        args = function.args
        optional = args.args[len(args.args) - len(args.defaults) :] + args.kwonlyargs
        rename(function, variables(function) - keep - {arg.arg for arg in optional}, fresh)
    for node in find((ast.Module, ast.ClassDef, ast.FunctionDef), tree):
        if ast.get_docstring(node) and len(node.body) > 1:
            del node.body[0]


def independent(a, b, function):
    """Whether two statements may swap. An array changed in place must share no memory."""
    views = {arg.arg for arg in function.args.args}
    for node in find((ast.Assign, ast.For), function):
        if isinstance(node, ast.For):
            views |= names(node.target, node.iter)
        elif not (isinstance(node.value, ast.BinOp | ast.Constant) or is_new(unparse(node.value))):
            views |= names(node) & variables(function)
    for one, other in (a, b), (b, a):
        changed = names(*filter(stored, find((ast.Subscript, ast.Attribute), one)))
        changed |= names(*(node.target for node in find(ast.AugAssign, one)))
        writes = names(one, ctx=ast.Store) | changed | (views if changed & views else set())
        if writes & names(other) or find(JUMPS + SCOPES, one) or effects(one):
            return False
    return True


def reordered(tree, rng):
    """Shuffle functions, independent statements, branches, factors and comparisons."""
    for owner in [tree, *find(ast.ClassDef, tree)]:
        for _ in range(len(owner.body) ** 3 // 2 if len(owner.body) > 1 else 0):
            i = rng.randrange(len(owner.body) - 1)
            a, b = owner.body[i : i + 2]
            both = isinstance(a, ast.FunctionDef) and isinstance(b, ast.FunctionDef)
            if both and a.name != b.name and not names(b.args, *b.decorator_list):
                owner.body[i : i + 2] = b, a
    mirror = {ast.Lt: ast.Gt, ast.Gt: ast.Lt, ast.LtE: ast.GtE, ast.GtE: ast.LtE, ast.Eq: ast.Eq}
    for function in functions(tree):
        for block in blocks(function):
            for i in [*range(len(block) - 1)] * 3:
                if rng.random() < 0.6 and independent(block[i], block[i + 1], function):
                    block[i], block[i + 1] = block[i + 1], block[i]
        for node in find((ast.If, ast.BinOp, ast.Compare), function):
            match node if rng.random() < 0.6 else None:
                case ast.If(orelse=[_, *_]):
                    node.test = ast.UnaryOp(ast.Not(), node.test)
                    node.body, node.orelse = node.orelse, node.body
                case ast.BinOp(op=ast.Mult()) | ast.BinOp(op=ast.Add(), right=ast.BinOp()):
                    if not effects(node) and not find((ast.List, ast.Tuple, ast.Mod), node):
                        node.left, node.right = node.right, node.left
                case ast.Compare(ops=[op]) if type(op) in mirror and not effects(node):
                    node.left, node.comparators = node.comparators[0], [node.left]
                    node.ops = [mirror[type(op)]()]


def dead_code(tree, rng):
    """Add unused values, checks that pass, switched-off debugging and a function nobody calls."""
    fresh = namer(tree, rng)
    for function in functions(tree):
        for _ in range(rng.randint(1, 2) + len(find(ast.stmt, function)) // 10):
            block = rng.choice([function.body, *blocks(function)])
            i, new, n = rng.randrange(len(block)), fresh(), rng.randint(2, 9)
            forms = [f"{new} = 1e-{n}", f"{new} = []", f"{new} = 0\n{new} += 1"]
            for arg in function.args.args[-1:]:
                forms.append(f"{new} = False\nif {new}:\n print('check', {arg.arg})")
                forms.append(f"{new} = getattr({arg.arg}, 'ndim', 0)\nassert {new} >= 0")
            if isinstance(block[i], ast.Assign | ast.Return) and not effects(block[i]):
                value = unparse(block[i].value or ast.Constant(None))
                forms += [f"{new} = {value}", f"if False:\n {new} = np.abs({value}) / {n}"] * 2
            block[i:i] = code(rng.choice(forms))
    spare = ["(v - v.mean()) / (v.std() + 1e-8)", "abs(v - w).max() < 1e-6", "(v == w).mean()"]
    tree.body += code(f"def check_{fresh()}(v, w=0):\n return {rng.choice(spare)}")


def pieces(statement):
    """The computations in a statement that always run, and may as well run first."""
    found, calls = [], effects(statement)

    def visit(node, above):
        if isinstance(node, ast.BinOp | ast.Call | ast.Subscript) and not stored(node):
            related = above + find(ast.Call, node)
            if all(call in related for call in calls) and not find(ast.NamedExpr, statement):
                found.append(node)
        for child in [] if isinstance(node, LAZY) else ast.iter_child_nodes(node):
            visit(child, [*above, node])

    if isinstance(statement, SIMPLE) and not isinstance(statement.value, ast.Constant):
        visit(statement, [])
    return found


def temporaries(tree, rng):
    """Break long lines into named steps, and fold some values that are used once into their use."""
    fresh = namer(tree, rng)
    for function in functions(tree):
        for block in blocks(function):
            for a, b in pairwise(list(block)):
                if isinstance(a, ast.Assign) and isinstance(b, SIMPLE) and rng.random() < 0.6:
                    name = ",".join(map(unparse, a.targets))
                    uses = [n for n in find(ast.Name, function) if n.id == name]
                    here = [n for n in find(ast.Name, b) if n in uses and not stored(n)]
                    safe = not (effects(a) or effects(b) or find(LAZY, b))
                    if safe and len(uses) == 2 and len(here) == 1 and not hasattr(b, "target"):
                        replace(b, here[0], a.value)
                        block.remove(a)
        lines = [(block, line) for block in blocks(function) for line in block if pieces(line)]
        for block, line in rng.choices(lines, k=(2 * len(lines) + 2) // 3):
            whole = None if isinstance(line, ast.Return | ast.AugAssign) else line.value
            if choices := [piece for piece in pieces(line) if piece is not whole]:
                piece, name = rng.choice(choices), fresh()
                block.insert(block.index(line), code(f"{name} = {unparse(piece)}")[0])
                replace(line, piece, ast.Name(name, ast.Load()))


# In a pattern A and B stand for any expression, R for further arguments and F for a reduction.
SPELLINGS = {
    r"np\.dot\(A, B\)": ["({A}) @ ({B})", "np.matmul({A}, {B})", "({A}).dot({B})"],
    r"A\.dot\(B\)|A @ B": ["np.dot({A}, {B})", "np.matmul({A}, {B})"],
    r"np\.F\(A(, R)?\)": ["np.asarray({A}).{F}({R})", "np.array({A}).{F}({R})"],
    r"(?!np\.)(?!numpy\.)A\.F\(R?\)": ["np.{F}({A}, {R})"],
    r"A\.shape\[0\]": ["len({A})", "np.size({A}, 0)"],
    r"A\.shape\[1\]": ["np.size({A}, 1)", "np.shape({A})[1]"],
    r"A\.T": ["np.transpose({A})", "({A}).transpose()"],
    r"A \*\* 2|np\.square\(A\)": ["np.power({A}, 2)", "({A}) * ({A})"],
    r"np\.sqrt\(A\)": ["np.power({A}, 0.5)"],
    r"0\.5 \* A|A \* 0\.5": ["({A}) / 2.0"],
    r"A / B": ["np.divide({A}, {B})"],
    r"A - B": ["np.subtract({A}, {B})"],
    r"np\.zeros\(A\)": ["np.full({A}, 0.0)", "np.zeros({A}, dtype=float)"],
    r"np\.zeros_like\(A\)": ["np.zeros(({A}).shape, ({A}).dtype)"],
    r"np\.maximum\(0, A\)|np\.maximum\(A, 0\)": ["np.clip({A}, 0, None)"],
    r"range\(A\)": ["range(0, {A})"],
}


def respell(node, rng):
    """Another way to write an expression, or None."""
    near = [node, *(x for x in ast.iter_child_nodes(node) if isinstance(x, ast.Attribute))]
    operands = [x for n in near for x in ast.iter_child_nodes(n) if isinstance(x, ast.expr)]
    texts = [unparse(x) for x in operands if not isinstance(x, ast.Starred)]
    holes = {"F": "sum|mean|max|min|argmax|argmin", "R": ".*"}
    holes["A"] = holes["B"] = "|".join(rf"\({re.escape(t)}\)|{re.escape(t)}" for t in texts) or "$^"
    text = unparse(node)
    for patterns, forms in SPELLINGS.items():
        for pattern in patterns.split("|"):
            regex = re.sub("[ABFR]", lambda m: f"(?P<{m[0]}>{holes[m[0]]})", pattern)
            if found := re.fullmatch(regex, text):
                return code(rng.choice(forms).format(**found.groupdict("")))[0].value
    return None


def restate(line, function, fresh):
    """Another way to write a statement, or None."""
    match line:
        case ast.AugAssign(target=target) if not effects(target):
            counter = re.search(rf" {re.escape(unparse(target))} = [\d.]+\n", unparse(function))
            if counter or isinstance(target, ast.Subscript):
                return f"{unparse(target)} = {unparse(ast.BinOp(target, line.op, line.value))}"
        case ast.For(iter=ast.Call(func=ast.Name("range" | "xrange"), args=[stop]), orelse=[]):
            i, end = unparse(line.target), fresh()
            busy = exposed(function.body) | names(*line.body, ctx=ast.Store)
            if not find((ast.Continue, *SCOPES), line) and i not in busy:
                loop = ast.While(code(f"{i} < {end}")[0].value, line.body + code(f"{i} += 1"), [])
                return f"{end} = {unparse(stop)}\n{i} = 0\n{unparse(loop)}"
    return None


def idioms(tree, rng):
    """Say the same thing with other NumPy calls, operators and kinds of loop."""
    fresh = namer(tree, rng)
    for function in functions(tree) if "import numpy as np" in unparse(tree) else []:
        for node in find((ast.BinOp, ast.Call, ast.Subscript, ast.Attribute), *function.body)[::-1]:
            rate = 0.3 if isinstance(getattr(node, "op", 0), ast.Sub | ast.Div) else 0.7
            wanted = rng.random() < rate and not stored(node) and not effects(node)
            if wanted and (new := respell(node, rng)):
                replace(function, node, new)
        for block in reversed(blocks(function)):
            for i, line in reversed(list(enumerate(block))):
                if rng.random() < 0.6 and (text := restate(line, function, fresh)):
                    block[i : i + 1] = code(text)


def assigned(lines):
    targets = [t for line in lines if isinstance(line, ast.Assign) for t in line.targets]
    return names(*targets, ctx=ast.Store)


def exposed(lines):
    """The names that these lines may read before they set them."""
    found = set()
    for i, line in enumerate(lines):
        if isinstance(line, ast.For):
            reads = names(line.iter, *line.orelse) | exposed(line.body) - names(line.target)
        elif isinstance(line, ast.If | ast.While):
            reads = names(line.test) | exposed(line.body) | exposed(line.orelse)
        else:
            reads = names(line, ctx=ast.Load) | names(*find(ast.AugAssign, line))
        found |= reads - assigned(lines[:i])
    return found


def helpers(tree, rng):
    """Move a run of statements, and an expression or two, into new functions."""
    fresh = namer(tree, rng)

    def define(function, inputs, lines):
        name = rng.choice(["compute_", "get_", "_calc_"]) + fresh()
        call = f"{name}({', '.join(rng.sample(sorted(inputs), len(inputs)))})"
        helper = code(f"def {call}: pass")[0]
        helper.body = code("\n".join(lines))
        rename(helper, variables(helper), fresh)
        home = next(i for i, top in enumerate(tree.body) if function in ast.walk(top))
        tree.body.insert(home, helper)
        return call

    for function in functions(tree):
        body, local = function.body, variables(function)
        if find(SCOPES, *body) or "super" in names(function):
            continue
        for _ in range(5 if len(body) > 3 else 0):
            i = rng.randrange(len(body) - 2)
            j = min(i + rng.randint(2, 6), len(body) - 1)
            run, ready = body[i:j], assigned(body[:i]) | {arg.arg for arg in function.args.args}
            outputs = names(*run, ctx=ast.Store) & exposed(body[j:])
            inputs = (exposed(run) & local) | (outputs - assigned(run))
            if outputs and inputs <= ready and not find((ast.Return, ast.Yield, ast.Delete), *run):
                results = ", ".join(sorted(outputs))
                call = define(function, inputs, [*map(unparse, run), f"return {results}"])
                body[i:j] = code(f"{results} = {call}")
                break
        for _ in range(rng.randint(1, 2)):
            found = [p for line in find(SIMPLE, function) for p in pieces(line)]
            if found := [p for p in found if not effects(p) and not names(p, ctx=ast.Store)]:
                (piece,) = rng.choices(found, [len(find(ast.expr, p)) ** 2 for p in found])
                call = define(function, names(piece) & local, [f"return {unparse(piece)}"])
                replace(function, piece, code(call)[0].value)


DISGUISES = {
    "renamed": renamed,
    "reordered": reordered,
    "dead code": dead_code,
    "temporaries": temporaries,
    "idioms": idioms,
    "helpers": helpers,
}
