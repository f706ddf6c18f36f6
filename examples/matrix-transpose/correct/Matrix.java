public class Matrix {
    /** A new matrix whose rows are the columns of the given one. */
    /*@ requires 1 <= matrix.length <= 100 && 1 <= matrix[0].length <= 100;
      @ requires (\forall int r; 0 <= r < matrix.length; matrix[r].length == matrix[0].length);
      @ ensures \result.length == matrix[0].length;
      @ ensures (\forall int c; 0 <= c < \result.length; \result[c].length == matrix.length);
      @ ensures (\forall int r, c; 0 <= r < matrix.length && 0 <= c < matrix[0].length;
      @         \result[c][r] == matrix[r][c]);
      @*/
    public static int[][] transpose(int[][] matrix) {
        int rows = matrix.length;
        int columns = matrix[0].length;
        int[][] transposed = new int[columns][rows];
        for (int r = 0; r < rows; r++) {
            for (int c = 0; c < columns; c++) {
                transposed[c][r] = matrix[r][c];
            }
        }
        return transposed;
    }
}
