/** Matrices: a product and an elimination, on arrays of rows. */
public class Matrices {
    static double[][] multiply(double[][] left, double[][] right) {
        double[][] product = new double[left.length][right[0].length];
        for (int i = 0; i < left.length; i++) {
            for (int k = 0; k < right.length; k++) {
                for (int j = 0; j < right[k].length; j++) {
                    product[i][j] += left[i][k] * right[k][j];
                }
            }
        }
        return product;
    }

    static double lastPivot(double[][] matrix) {
        int size = matrix.length;
        for (int pivot = 0; pivot < size; pivot++) {
            double[] pivotRow = matrix[pivot];
            for (int i = pivot + 1; i < size; i++) {
                double[] row = matrix[i];
                double factor = row[pivot] / pivotRow[pivot];
                for (int j = pivot; j < size; j++) {
                    row[j] -= factor * pivotRow[j];
                }
            }
        }
        return matrix[size - 1][size - 1];
    }

    public static void main(String[] args) {
        double[][] matrix = new double[200][200];
        double total = 0;
        for (int round = 1; round <= 5; round++) {
            for (int i = 0; i < matrix.length; i++) {
                for (int j = 0; j < matrix.length; j++) {
                    matrix[i][j] = i == j ? 100 * round : 1.0 / (i + j + round);
                }
            }
            total += lastPivot(multiply(matrix, matrix));
        }
        System.out.println(total);
    }
}
