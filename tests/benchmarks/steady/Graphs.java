import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SplittableRandom;

/** Graphs: shortest paths and breadth-first search over adjacency lists. */
public class Graphs {
    record Edge(int target, int length) {}

    static long shortestPaths(List<List<Edge>> graph, int start) {
        int[] distances = new int[graph.size()];
        Arrays.fill(distances, Integer.MAX_VALUE);
        Queue<Edge> frontier = new PriorityQueue<>(Comparator.comparingInt(Edge::length));
        frontier.add(new Edge(start, 0));
        long total = 0;
        while (!frontier.isEmpty()) {
            Edge path = frontier.remove();
            if (path.length() > distances[path.target()]) {
                continue;
            }
            total += path.length();
            for (Edge edge : graph.get(path.target())) {
                int length = path.length() + edge.length();
                if (length < distances[edge.target()]) {
                    distances[edge.target()] = length;
                    frontier.add(new Edge(edge.target(), length));
                }
            }
        }
        return total;
    }

    static int reachable(List<List<Edge>> graph, int start) {
        BitSet seen = new BitSet();
        Queue<Integer> queue = new ArrayDeque<>(List.of(start));
        while (!queue.isEmpty()) {
            for (Edge edge : graph.get(queue.remove())) {
                if (!seen.get(edge.target())) {
                    seen.set(edge.target());
                    queue.add(edge.target());
                }
            }
        }
        return seen.cardinality();
    }

    public static void main(String[] args) {
        SplittableRandom random = new SplittableRandom(1);
        List<List<Edge>> graph = new ArrayList<>();
        for (int i = 0; i < 5_000; i++) {
            graph.add(new ArrayList<>());
            for (int j = 0; j < 5; j++) {
                graph.get(i).add(new Edge(random.nextInt(5_000), random.nextInt(1, 100)));
            }
        }
        long checksum = 0;
        for (int start = 0; start < 40; start++) {
            checksum += shortestPaths(graph, start) + reachable(graph, start);
        }
        System.out.println(checksum);
    }
}
