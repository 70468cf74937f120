import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/**
 * Divides vectors of ints, for which C2 has no instruction. With "variable" it adds them, by an operator that is no
 * constant. The twin just adds them.
 */
public class Lanes {
    static final VectorSpecies<Integer> SPECIES = IntVector.SPECIES_128;
    static VectorOperators.Binary operator = VectorOperators.ADD;

    static void divide(int[] a, int[] b, int[] out) {
        IntVector.fromArray(SPECIES, a, 0).div(IntVector.fromArray(SPECIES, b, 0)).intoArray(out, 0);
    }

    static void apply(int[] a, int[] b, int[] out) {
        IntVector.fromArray(SPECIES, a, 0).lanewise(operator, IntVector.fromArray(SPECIES, b, 0)).intoArray(out, 0);
    }

    static void add(int[] a, int[] b, int[] out) {
        IntVector.fromArray(SPECIES, a, 0).add(IntVector.fromArray(SPECIES, b, 0)).intoArray(out, 0);
    }

    public static void main(String[] args) {
        int[] a = {8, 9, 10, 11}, b = {1, 2, 3, 4}, out = new int[4];
        String mode = args.length > 0 ? args[0] : "";
        boolean twin = mode.equals("twin"), variable = mode.equals("variable");
        for (int i = 0; i < 20_000; i++) {
            if (twin) {
                add(a, b, out);
            } else if (variable) {
                apply(a, b, out);
            } else {
                divide(a, b, out);
            }
        }
    }
}
