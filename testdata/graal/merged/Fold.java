/** Each trap is at the line that is marked. Graal folds the checks of sum into one, and shares the test in either. */
public class Fold {
  static int sink;

  static int sum(int[] a) {
    int r = a[0];
    r += a[1];
    return r + a[2]; // fails
  }

  static int either(int[] a, boolean first) {
    if (first) {
      sink += a[0];
      return 1;
    }
    sink -= a[1]; // fails
    return 2;
  }

  public static void main(String[] args) {
    for (int i = 0; i < 20_000; i++) {
      sum(new int[3]);
      either(new int[3], (i & 1) == 0);
    }
    try { sum(new int[2]); } catch (RuntimeException expected) { }
    try { either(null, false); } catch (RuntimeException expected) { }
  }
}
