/** An interpreter loop: a stack machine that counts the steps of Collatz sequences. */
public class Machine {
    enum Operation { PUSH, LOAD, STORE, ADD, MULTIPLY, HALVE, AND, JUMP, JUMP_IF_ZERO, HALT }

    record Instruction(Operation operation, int operand) {
        static Instruction parse(String text) {
            String[] words = (text + " 0").split(" ");
            return new Instruction(Operation.valueOf(words[0]), Integer.parseInt(words[1]));
        }
    }

    static final String SOURCE = "LOAD 0,PUSH -1,ADD,JUMP_IF_ZERO 23,LOAD 1,PUSH 1,ADD,STORE 1,"
            + "LOAD 0,LOAD 0,PUSH 1,AND,JUMP_IF_ZERO 20,PUSH 3,MULTIPLY,PUSH 1,ADD,STORE 0,JUMP 0,"
            + "HALT,HALVE,STORE 0,JUMP 0,HALT";

    private final long[] stack = new long[16];
    private int depth;

    void push(long value) {
        stack[depth++] = value;
    }

    long pop() {
        return stack[--depth];
    }

    void run(Instruction[] code, long[] variables) {
        for (int pc = 0; pc < code.length;) {
            Instruction next = code[pc++];
            switch (next.operation()) {
                case PUSH -> push(next.operand());
                case LOAD -> push(variables[next.operand()]);
                case STORE -> variables[next.operand()] = pop();
                case ADD -> push(pop() + pop());
                case MULTIPLY -> push(pop() * pop());
                case HALVE -> push(pop() / 2);
                case AND -> push(pop() & pop());
                case JUMP -> pc = next.operand();
                case JUMP_IF_ZERO -> pc = pop() == 0 ? next.operand() : pc;
                case HALT -> pc = code.length;
            }
        }
    }

    public static void main(String[] args) {
        Instruction[] code = java.util.Arrays.stream(SOURCE.split(","))
                .map(Instruction::parse)
                .toArray(Instruction[]::new);
        Machine machine = new Machine();
        long[] variables = new long[2];
        for (int start = 1; start <= 10_000; start++) {
            variables[0] = start;
            machine.run(code, variables);
        }
        System.out.println(variables[1]);
    }
}
