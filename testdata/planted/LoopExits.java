/** No problem: each loop gets OSR code, which ends in a trap as the loop is left. */
public class LoopExits {
    public static void main(String[] args) {
        int sum = 0;
        for (int i = 0; i < 200_000; i++) sum += i;
        for (int i = 0; i < 200_000; i++) sum ^= i;
        for (int i = 0; i < 200_000; i++) sum -= i;
        for (int i = 0; i < 200_000; i++) sum += i >> 1;
        for (int i = 0; i < 200_000; i++) sum ^= i >> 2;
        for (int i = 0; i < 200_000; i++) sum -= i >> 3;
        System.out.println(sum);
    }
}
