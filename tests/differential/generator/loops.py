"""Programs of small loops, of the shapes that a compiler vectorizes, unswitches or skips."""

import random
import re
import string

SIZES = {"byte": 1, "short": 2, "char": 2, "int": 4, "long": 8, "float": 4, "double": 8}
KINDS = tuple(SIZES)
FLOATING = ("float", "double")
WRAPPERS = {"int": "Integer", "long": "Long"}
METHOD_COUNT = 60
# Few of the random values lie beyond these, so a search for one takes many rounds.
RARE_BOUNDS = {"byte": "124", "short": "31000", "char": "64000", "int": "2000000000"}

PROGRAM = string.Template("""\
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Random;

/** Written by generate.py from seed $seed. */
@SuppressWarnings("all")
public class $name {
    static final int LONGEST = 170;
    static final int LENGTH = 4 * LONGEST + 100;
    static final int CALLS = 400;
    static final double[] EDGES = {0.0, -0.0, 1, -1, 127, -128, 65_535, Double.NaN, 1e30};
    static final Random random = new Random($seed);
    static int intField;
    static long longField;
    static double doubleField;

    static long integer() {
        return random.nextLong() >> random.nextInt(64);
    }

    static double fraction() {
        int choice = random.nextInt(400);
        return choice < EDGES.length ? EDGES[choice] : random.nextGaussian() * 1000;
    }

$makers
$methods
    public static void main(String[] args) {
$calls
    }
}
""")

MAKERS = string.Template("""\
    static $kind[] ${kind}s() {
        $kind[] array = new $kind[LENGTH];
        for (int i = 0; i < LENGTH; i++) {
            array[i] = ($kind) $source();
        }
        return array;
    }

    static java.nio.${title}Buffer ${kind}View(ByteBuffer bytes, int start) {
        return bytes.slice(start, LENGTH * 8).order(ByteOrder.nativeOrder())$view;
    }

    static int ${kind}Hash(ByteBuffer bytes) {
        $kind[] elements = new $kind[bytes.capacity() / $size];
        bytes.clear().order(ByteOrder.nativeOrder())$view.get(elements);
        return Arrays.hashCode(elements);
    }
""")

# Late calls differ: their arrays are one, their views overlap, and their loops run off the end.
METHOD = string.Template("""\
    static long loop$number($parameters, int from, int to, int near, int x, boolean flag) {
$body
    }

    static long run$number() {
        long checksum = 0;
        ByteBuffer bytes = ByteBuffer.$allocate(LENGTH * 18);
        random.ints(LENGTH * 4).forEach(bits -> bytes.putInt(bits & 0xbfbfbfbf));
$arrays
        for (int call = 0; call < CALLS; call++) {
            boolean late = call > CALLS - 60;
            int near = random.nextInt(late ? 70 : 4);
            int to = call == CALLS - 3 ? LENGTH + 9 : random.nextInt(LONGEST);
            try {
                checksum = Check.mix(checksum, loop$number($arguments, 1 + random.nextInt(9), to,
                        near, (int) integer(), random.nextBoolean()));
            } catch (IndexOutOfBoundsException e) {
                checksum++;
            }
            if (call % 20 == 19) {
$sums
            }
        }
        return Check.mix(Check.mix(checksum, intField + longField), doubleField);
    }
""")


def widen(kind: str) -> str:
    return kind if kind in ("long", *FLOATING) else "int"


class LoopWriter:
    """Writes one loop over three arrays or buffers, a, b and c."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        first = rng.choice(KINDS)
        self.kinds = {name: first if rng.random() < 0.7 else rng.choice(KINDS) for name in "abc"}
        self.has_buffers = rng.random() < 0.2
        if self.has_buffers and rng.random() < 0.4:
            self.kinds = dict.fromkeys("abc", "byte")
        elif self.has_buffers and set(FLOATING) & set(self.kinds.values()):
            self.kinds = dict.fromkeys("abc", first)  # Java leaves the bits of a NaN open.
        self.declarations: list[str] = []
        self.results: list[str] = []

    def variable(self, kind: str, start: str) -> str:
        name = f"v{len(self.declarations)}"
        self.declarations.append(f"{kind} {name} = {start};")
        self.results.append(name)
        return name

    def index(self) -> str:
        usual = ("i", "i", "i", "i", "i + 1", "i - 1", "i + near", "i + near + 1")
        return self.rng.choice(usual if self.rng.random() < 0.9 else ("2 * i", "4 * i + 3", "j"))

    def load(self, name: str, index: str) -> str:
        return f"{name}.get({index})" if self.has_buffers else f"{name}[{index}]"

    def leaf(self, kind: str) -> str:
        if self.rng.random() < 0.75:
            return f"({kind}) {self.load(self.rng.choice('abc'), self.index())}"
        return f"({kind}) {self.rng.choice(('x', 'x', 'i', '3', '255', '-70000'))}"

    def expression(self, kind: str, depth: int) -> str:
        if depth == 0:
            return self.leaf(kind)
        forms = ["({} + {})", "({} - {})", "({} * {})", "Math.min({}, {})", "Math.max({}, {})"]
        forms += ["Math.abs({})", "-({})"]
        if kind in FLOATING:
            forms += ["({} / {})", "Math.fma({}, {}, 2)", "Math.copySign({}, x)"]
            forms += [f"({kind}) Math.{name}({{}})" for name in ("sqrt", "floor", "signum")]
        else:
            count = self.rng.choice(("x", "near", "1", "3", "9", "17", "31", "33"))
            forms += ["({} & {})", "({} | {})", "({} ^ {})", "({} & 255)"]
            forms += [f"({{}} {shift} {count})" for shift in ("<<", ">>", ">>>")]
            forms += [f"{WRAPPERS[kind]}.{call}" for call in ("rotateLeft({}, 5)", "bitCount({})")]
            forms += [f"({self.rng.choice(KINDS[:3])}) {{}}"]
        operands = (self.expression(kind, self.rng.randrange(depth)) for _ in range(2))
        return f"({kind}) ({self.rng.choice(forms).format(*operands)})"

    def store(self) -> str:
        name = self.rng.choice("aab")
        kind = self.kinds[name]
        value = f"({kind}) {self.expression(widen(kind), self.rng.randint(0, 2))}"
        index = self.index()
        if self.has_buffers:
            return f"{name}.put({index}, {value});"
        return f"{name}[{index}] = {value};"

    def reduction(self) -> str:
        kind = widen(self.kinds["a"]) if self.rng.random() < 0.7 else "long"
        first, second = (self.expression(kind, self.rng.randint(0, 1)) for _ in range(2))
        is_field = kind != "float" and self.rng.random() < 0.2
        name = f"{kind}Field" if is_field else self.variable(kind, "x")
        forms = [f"+= {first}", f"-= {first}", f"= {first} + {name} - {second}"]
        forms += [f"= Math.min({name}, {first})", f"= Math.max({first}, {name})"]
        if kind not in FLOATING:
            forms += [f"^= {first}", f"&= {first} | -2 << i", f"|= {first} & 9", f"*= {first} | 1"]
        return f"{name} {self.rng.choice(forms)};"

    def count(self) -> str:
        name = self.variable(self.rng.choice(("int", "long")), "near")
        forms = (f"{name}++;", f"{name} -= x;", f"{name} = x + {name} + 7;", f"{name} = i * x;")
        return self.rng.choice((*forms, "intField += 3;", "longField = i;", f"{name} += i;"))

    def element_sum(self) -> str:
        if self.has_buffers:
            return self.reduction()
        return f"a[near] += {self.leaf(widen(self.kinds['a']))};"

    def choice(self) -> str:
        test = self.rng.choice(("flag", "x > 0", "a == (Object) b", "near == 2"))
        return f"if ({test}) {{ {self.statement()} }} else {{ {self.statement()} }}"

    def statement(self) -> str:
        writers = (self.store, self.reduction, self.count, self.element_sum, self.choice)
        return self.rng.choices(writers, (12, 6, 1, 1, 2))[0]()

    def exit(self) -> str:
        """The test of a search."""
        kind = self.kinds["a"]
        value = self.load("a", self.index())
        if self.rng.random() < 0.4:
            value = f"({kind}) {self.expression(widen(kind), 1)}"
        bound = RARE_BOUNDS.get(kind, "(1L << 60)")
        tests = (f"{value} > {bound}", f"{value} <= -{bound}", f"{bound} <= {value}",
                 f"{value} == x", f"{value} == 3", f"{value} == {self.load('b', self.index())}")
        return f"if ({self.rng.choice(tests)}) return i;"

    def repeated_store(self, step: int) -> list[str]:
        """One or two that were unrolled by hand, now and then with a slip."""
        stores = [self.store() for _ in range(self.rng.randint(1, 2))]
        shifts = list(range(step))
        if self.rng.random() < 0.2:
            shifts[-1] += 1
        pairs = [(shift, store) for shift in shifts for store in stores]
        if self.rng.random() < 0.5:
            pairs.sort(key=lambda pair: pair[1])
        return [re.sub(r"\bi\b", f"(i + {shift})", store) for shift, store in pairs]

    def wide_accesses(self, step: int) -> list[str]:
        """Mostly of the size that the step has."""
        title = {2: "Short", 4: "Int", 8: "Long"}.get(step, "Int")
        first, second = (self.rng.choice(("i", "i + near", "i + 8")) for _ in range(2))
        total = self.variable("long", "x")
        store = f"a.put{title}({first}, ({title.lower()}) (b.get{title}({second}) * 3 + x));"
        return self.rng.sample([store, f"{total} += b.get{title}(i);"], self.rng.randint(1, 2))

    def loop(self) -> list[str]:
        step = self.rng.choice((1, 1, 1, 1, 1, 1, 1, 2, 3, 4, 4, 8))
        equal = self.rng.choice(("", "", "="))
        header = f"int i = from, j = near; i <{equal} to; i += {step}, j += {step}"
        if self.rng.random() < 0.2:
            header = f"int i = to, j = near; i >{equal} from; i -= {step}, j++"
        if self.rng.random() < 0.15:
            statements = [self.count() for _ in range(self.rng.randint(0, 3))]
        elif self.rng.random() < 0.2:
            statements = [self.exit() for _ in range(self.rng.choice((1, 1, 2)))]
        elif self.has_buffers and self.kinds["a"] == self.kinds["b"] == "byte":
            statements = self.wide_accesses(step)
        elif step > 1 and self.rng.random() < 0.8:
            statements = self.repeated_store(step)
        else:
            statements = [self.statement() for _ in range(self.rng.choice((1, 1, 2, 3)))]
        body = [f"    {line}" for line in statements]
        if self.rng.random() < 0.15:
            start, test, steps = header.split(";")
            body.append(f"   {steps.replace(',', ';')};")
            return [f"{start};", "do {", *body, f"}} while ({test.strip()});"]
        return [f"for ({header}) {{", *body, "}"]

    def method(self, number: int) -> str:
        loop = self.loop()
        result = "0"
        for name in self.results:
            result = f"Check.mix({result}, {name})"
        holder = "java.nio.{title}Buffer" if self.has_buffers else "{kind}[]"
        holders = {
            name: holder.format(kind=kind, title=kind.title()) for name, kind in self.kinds.items()
        }
        arguments = [self.argument(name) for name in self.kinds]
        arrays = [] if self.has_buffers else list(self.kinds.items())
        sums = [f"Arrays.hashCode({name})" for name, _ in arrays]
        sums = sums or [f"{self.kinds['a']}Hash(bytes)"]
        return METHOD.substitute(
            number=number,
            parameters=", ".join(f"{holder} {name}" for name, holder in holders.items()),
            body=indented(2, [*self.declarations, *loop, f"return {result};"]),
            allocate=self.rng.choice(("allocate", "allocateDirect")),
            arrays=indented(2, [f"{kind}[] {name} = {kind}s();" for name, kind in arrays]),
            arguments=", ".join(arguments),
            sums=indented(4, [f"checksum = Check.mix(checksum, {each});" for each in sums]),
        )

    def argument(self, name: str) -> str:
        kind = self.kinds[name]
        if self.has_buffers:
            start = "64" if name == "a" else "late ? 8 * (call % 17) : LENGTH * 9"
            return f"{kind}View(bytes, {start})"
        return f"late && call % 3 > 0 ? a : {name}" if kind == self.kinds["a"] else name


def indented(depth: int, lines: list[str]) -> str:
    return "\n".join("    " * depth + line for line in lines)


def class_name(seed: int) -> str:
    return f"GeneratedLoops{seed}"


def program(seed: int) -> str:
    rng = random.Random(seed)
    makers = [
        MAKERS.substitute(
            kind=kind,
            title=kind.title(),
            size=SIZES[kind],
            source="fraction" if kind in FLOATING else "integer",
            view="" if kind == "byte" else f".as{kind.title()}Buffer()",
        )
        for kind in KINDS
    ]
    numbers = range(METHOD_COUNT)
    return PROGRAM.substitute(
        seed=seed,
        name=class_name(seed),
        makers="\n".join(makers),
        methods="\n".join(LoopWriter(rng).method(number) for number in numbers),
        calls=indented(2, [f'Check.show("loop{number}", run{number}());' for number in numbers]),
    )
