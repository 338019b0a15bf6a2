/** Floating point: heat spreading over a plate, and particles that attract each other. */
public class Numerics {
    static final class Particle {
        double x;
        double y;
        double speedX;
        double speedY;
    }

    static double diffuse(int size, int steps) {
        double[][] plate = new double[size][size];
        double[][] next = new double[size][size];
        for (int step = 0; step < steps; step++) {
            java.util.Arrays.fill(plate[0], 100);
            for (int i = 1; i < size - 1; i++) {
                for (int j = 1; j < size - 1; j++) {
                    next[i][j] = 0.25 * (plate[i - 1][j] + plate[i + 1][j] + plate[i][j - 1]
                            + plate[i][j + 1]);
                }
            }
            double[][] previous = plate;
            plate = next;
            next = previous;
        }
        return plate[size / 4][size / 2];
    }

    static void advance(Particle[] particles, double time) {
        for (Particle p : particles) {
            for (Particle q : particles) {
                double dx = q.x - p.x;
                double dy = q.y - p.y;
                double squared = dx * dx + dy * dy + 0.01;
                double pull = time / (squared * Math.sqrt(squared));
                p.speedX += dx * pull;
                p.speedY += dy * pull;
            }
        }
        for (Particle p : particles) {
            p.x += p.speedX * time;
            p.y += p.speedY * time;
        }
    }

    public static void main(String[] args) {
        Particle[] particles = new Particle[64];
        for (int i = 0; i < particles.length; i++) {
            particles[i] = new Particle();
            particles[i].x = i % 8;
            particles[i].y = i / 8 + i * 0.01;
        }
        for (int i = 0; i < 1_500; i++) {
            advance(particles, 0.001);
        }
        System.out.println(diffuse(128, 1_500) + " " + particles[0].x);
    }
}
