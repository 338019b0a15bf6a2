/** It has no main method, and those of its members cannot run. */
public class Unfit {
    public static class NotStatic {
        public void main(String[] args) {}
    }

    public static class NotVoid {
        public static int main(String[] args) {
            return 0;
        }
    }

    public static class FailsToInitialize {
        static final int VALUE = Integer.parseInt("x");

        public static void main(String[] args) {}
    }
}
