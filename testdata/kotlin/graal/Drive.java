import java.util.ArrayList;
import java.util.List;

/**
 * Has Graal compile group of Inlined.kt for one word, and then gives it two of one length. The files beside this are from
 * GraalVM 17 with -Xbatch, LogCompilation, compileonly for group, Dump=:1 and TrackNodeSourcePosition.
 */
public class Drive {
    public static void main(String[] args) {
        List<String> words = new ArrayList<>(List.of("a"));
        for (int i = 0; i < 30000; i++) shop.InlinedKt.group(words);
        words.add("b");
        shop.InlinedKt.group(words);
    }
}
