import edu.berkeley.cs.jqf.fuzz.Fuzz;

/** The contract of {@code Matrix}. */
public final class MatrixHarness extends Harness {
    public static void fuzzerTestOneInput(byte[] input) {
        Bytes bytes = new Bytes(input);
        Tally.count(check(bytes.lastRows()));
    }

    @Fuzz
    public void zest(int[][] matrix) {
        admit(check(matrix));
    }

    private static boolean check(int[][] matrix) {
        if (!(1 <= matrix.length
                && matrix.length <= 100
                && 1 <= matrix[0].length
                && matrix[0].length <= 100
                && hasRowsOf(matrix, matrix[0].length))) {
            return false;
        }
        int[][] transposed = Matrix.transpose(matrix);
        ensure(transposed.length == matrix[0].length && hasRowsOf(transposed, matrix.length));
        for (int r = 0; r < matrix.length; r++) {
            for (int c = 0; c < matrix[0].length; c++) {
                ensure(transposed[c][r] == matrix[r][c]);
            }
        }
        return true;
    }
}
