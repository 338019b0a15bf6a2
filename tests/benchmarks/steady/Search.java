/** Recursive search: queens on bit boards, and an edit distance by dynamic programming. */
public class Search {
    static int queens(int all, int columns, int rising, int falling) {
        int count = columns == all ? 1 : 0;
        for (int free = all & ~(columns | rising | falling); free != 0; free &= free - 1) {
            int bit = Integer.lowestOneBit(free);
            count += queens(all, columns | bit, (rising | bit) << 1, (falling | bit) >> 1);
        }
        return count;
    }

    static int editDistance(String first, String second) {
        int[][] costs = new int[first.length() + 1][second.length() + 1];
        for (int i = 0; i <= first.length(); i++) {
            for (int j = 0; j <= second.length(); j++) {
                if (i == 0 || j == 0) {
                    costs[i][j] = i + j;
                    continue;
                }
                int change = first.charAt(i - 1) == second.charAt(j - 1) ? 0 : 1;
                int gap = Math.min(costs[i - 1][j], costs[i][j - 1]) + 1;
                costs[i][j] = Math.min(gap, costs[i - 1][j - 1] + change);
            }
        }
        return costs[first.length()][second.length()];
    }

    public static void main(String[] args) {
        long checksum = queens((1 << 12) - 1, 0, 0, 0);
        for (int i = 0; i < 200; i++) {
            checksum += editDistance(("GATTACA" + i).repeat(20), ("CAT" + i * 7).repeat(30));
        }
        System.out.println(checksum);
    }
}
