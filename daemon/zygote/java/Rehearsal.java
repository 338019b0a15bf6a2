/** The least that a program does. A zygote runs it once, to learn which pages every launch needs. */
public final class Rehearsal {
    private Rehearsal() {}

    public static void main(String[] arguments) {
        System.out.println(Rehearsal.class.getName());
    }
}
