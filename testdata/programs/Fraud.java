import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Replays a day of made-up card payments many times, and scores the large ones. --top lists the riskiest shops. */
public class Fraud {
    public static void main(String[] args) {
        List<String> day = Feed.lines(20_000);
        Ledger ledger = new Ledger();
        for (int replay = 0; replay < 200; replay++) {
            screen(day, ledger);
        }
        System.out.println(ledger.held + " of " + ledger.seen + " payments held");
        if (List.of(args).contains("--top")) {
            Ranking.print(ledger.shops);
        }
    }

    static void screen(List<String> lines, Ledger ledger) {
        for (String line : lines) {
            ledger.add(Payment.parse(line));
        }
    }
}

record Payment(String shop, int hour, int cents, boolean abroad) {
    static Payment parse(String line) {
        int first = line.indexOf(','), second = line.indexOf(',', first + 1), third = line.indexOf(',', second + 1);
        return new Payment(line.substring(0, first), Integer.parseInt(line, first + 1, second, 10),
                Integer.parseInt(line, second + 1, third, 10), !line.endsWith("home"));
    }
}

class Ledger {
    final Map<String, Shop> shops = new HashMap<>();
    int seen, held;

    void add(Payment payment) {
        Shop shop = shops.computeIfAbsent(payment.shop(), name -> new Shop());
        seen++;
        int[] features = shop.features(payment);
        if (payment.cents() > 11_600 && Model.score(features) > 40) {
            held++;
            shop.held++;
        }
    }
}

/** What is known of a shop: its last payments, and how many were held. */
class Shop {
    private final int[] recent = new int[64], features = new int[12];
    private int count;
    int held;

    int[] features(Payment payment) {
        int cents = payment.cents();
        System.arraycopy(features, 0, features, 4, 8); // the two payments before
        features[0] = cents >> 7;
        features[1] = distance(cents) >> 13;
        features[2] = payment.hour() * 4;
        features[3] = payment.abroad() ? 100 : 0;
        recent[count++ % recent.length] = cents;
        return features;
    }

    /** How far an amount lies from the recent ones, in all. */
    int distance(int cents) {
        int sum = 0;
        for (int i = 0; i < recent.length; i++) {
            sum += Math.abs(recent[i] - cents);
        }
        return sum;
    }
}

class Ranking {
    record Row(String shop, int held) {}

    static void print(Map<String, Shop> shops) {
        shops.entrySet().stream()
                .map(shop -> new Row(shop.getKey(), shop.getValue().held))
                .sorted(Comparator.comparingInt(Row::held).reversed())
                .limit(3)
                .forEach(System.out::println);
    }
}

class Feed {
    /** Returns lines such as "shop-17,9,4250,home". Nobody pays from abroad before the evening. */
    static List<String> lines(int count) {
        Random random = new Random(1);
        List<String> lines = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int hour = i * 24 / count;
            String place = hour >= 20 && random.nextInt(8) == 0 ? "abroad" : "home";
            lines.add("shop-" + random.nextInt(40) + "," + hour + "," + random.nextInt(12_000) + "," + place);
        }
        return lines;
    }
}

/** A small neural network, written out as code the way a model exporter does it. Its weights are random. */
class Model {
    static int score(int[] x) {
        int a = x[0], b = x[1], c = x[2], d = x[3], e = x[4], f = x[5];
        int g = x[6], h = x[7], i = x[8], j = x[9], k = x[10], l = x[11];
        int risk = 0, s;
        s = -41*a - 10*b + 23*c - 54*d - 51*e + 45*f + 8*g - 48*h - 14*i + 14*j - 53*k + 56*l; risk -= 19 * (s & -s >> 31);
        s = -33*a - 56*b - 49*c - 5*d - 7*e - 52*f - 30*g - 49*h + 10*i - 6*j - 53*k + 45*l; risk += 4 * (s & -s >> 31);
        s = -45*a - 32*b + 20*c + 20*d + 14*e - 53*f + 13*g + 14*h - 10*i - 54*j - 32*k - 55*l; risk += 12 * (s & -s >> 31);
        s = 49*a - 43*b - 23*c - 7*d - 42*e + 9*f - 45*g + 13*h - 21*i + 11*j + 44*k + 27*l; risk += 11 * (s & -s >> 31);
        s = -47*a + 14*b + 13*c + 21*d - 36*e - 13*f - 48*g + 10*h + 31*i - 52*j + 12*k - 53*l; risk -= 37 * (s & -s >> 31);
        s = -34*a + 3*b + 27*c + 8*d - 6*e + 39*f - 20*g - 1*h + 14*i + 58*j - 2*k - 14*l; risk += 19 * (s & -s >> 31);
        s = -29*a + 41*b - 37*c + 29*d + 39*e - 29*f - 50*g + 13*h - 22*i + 7*j + 3*k + 52*l; risk -= 22 * (s & -s >> 31);
        s = 33*a - 3*b - 24*c + 17*d - 51*e - 45*f + 5*g - 7*h - 39*i + 36*j - 17*k - 41*l; risk -= 17 * (s & -s >> 31);
        s = 2*a - 7*b - 55*c + 25*d - 51*e + 37*f + 11*g + 13*h + 41*i + 52*j + 44*k - 20*l; risk += 59 * (s & -s >> 31);
        s = 28*a - 16*b + 16*c + 3*d + 14*e + 42*f - 2*g - 52*h + 47*i - 49*j + 60*k - 26*l; risk -= 17 * (s & -s >> 31);
        s = 25*a - 52*b - 53*c + 33*d + 29*e - 21*f + 22*g + 13*h + 27*i + 45*j - 3*k - 24*l; risk += 29 * (s & -s >> 31);
        s = -11*a + 53*b + 25*c - 16*d - 58*e + 60*f - 1*g - 15*h - 39*i + 18*j - 46*k + 3*l; risk += 31 * (s & -s >> 31);
        s = -33*a + 38*b - 24*c - 44*d + 34*e - 29*f - 10*g - 10*h + 57*i + 51*j + 3*k - 50*l; risk -= 53 * (s & -s >> 31);
        s = -3*a - 9*b + 10*c - 25*d + 53*e - 43*f + 44*g - 5*h + 50*i + 10*j - 25*k + 30*l; risk -= 39 * (s & -s >> 31);
        s = -15*a + 27*b + 53*c - 12*d - 31*e - 41*f - 50*g - 38*h - 41*i - 31*j + 24*k - 31*l; risk -= 7 * (s & -s >> 31);
        s = 2*a + 46*b + 15*c - 37*d - 27*e - 24*f - 60*g - 42*h - 7*i + 8*j - 13*k + 18*l; risk -= 59 * (s & -s >> 31);
        s = -20*a - 44*b + 28*c + 49*d + 5*e + 19*f + 23*g + 26*h + 34*i - 54*j - 2*k + 55*l; risk += 12 * (s & -s >> 31);
        s = 39*a + 51*b + 27*c + 42*d + 11*e - 10*f - 10*g - 9*h - 10*i - 47*j + 1*k + 21*l; risk += 51 * (s & -s >> 31);
        s = -53*a - 36*b - 52*c - 34*d - 4*e - 40*f - 46*g - 17*h + 16*i - 54*j - 47*k - 60*l; risk -= 9 * (s & -s >> 31);
        s = -41*a + 8*b - 48*c - 14*d + 18*e - 57*f - 51*g + 51*h - 34*i + 18*j - 12*k - 41*l; risk += 12 * (s & -s >> 31);
        s = -28*a - 16*b + 17*c - 14*d - 45*e - 46*f + 48*g + 2*h - 1*i + 1*j + 1*k - 21*l; risk += 21 * (s & -s >> 31);
        s = -42*a - 47*b + 35*c - 17*d + 34*e - 27*f + 1*g + 46*h + 28*i - 40*j + 6*k - 58*l; risk -= 50 * (s & -s >> 31);
        s = 7*a - 14*b - 42*c + 28*d + 9*e + 57*f - 57*g + 37*h + 7*i - 22*j + 22*k + 50*l; risk -= 34 * (s & -s >> 31);
        s = 29*a + 48*b - 27*c + 6*d - 14*e + 56*f - 39*g - 15*h + 38*i - 32*j + 8*k + 9*l; risk -= 49 * (s & -s >> 31);
        s = 4*a - 18*b + 21*c - 32*d + 18*e + 43*f + 40*g + 37*h + 49*i - 36*j + 43*k - 30*l; risk += 39 * (s & -s >> 31);
        s = -9*a + 34*b + 42*c - 31*d - 35*e + 6*f + 3*g - 15*h + 33*i - 57*j - 57*k + 41*l; risk += 44 * (s & -s >> 31);
        s = -27*a - 36*b + 28*c + 17*d - 16*e - 3*f + 43*g + 59*h + 32*i - 16*j - 14*k - 50*l; risk -= 25 * (s & -s >> 31);
        s = -47*a - 31*b - 35*c - 17*d - 34*e + 1*f + 19*g + 55*h + 18*i + 47*j - 60*k + 1*l; risk -= 32 * (s & -s >> 31);
        s = 23*a - 16*b + 42*c + 22*d - 50*e + 46*f + 24*g - 45*h + 56*i - 11*j + 40*k + 31*l; risk += 56 * (s & -s >> 31);
        s = -35*a + 1*b + 53*c - 38*d - 5*e + 41*f + 21*g - 18*h - 49*i + 42*j + 32*k - 10*l; risk += 36 * (s & -s >> 31);
        s = -9*a + 35*b - 50*c + 32*d - 40*e - 39*f - 44*g - 57*h - 41*i + 15*j + 55*k - 1*l; risk -= 1 * (s & -s >> 31);
        s = 23*a - 42*b + 18*c + 45*d + 16*e + 24*f + 59*g - 16*h - 41*i + 10*j + 10*k - 44*l; risk += 43 * (s & -s >> 31);
        s = -59*a + 42*b + 32*c + 23*d - 47*e + 7*f + 35*g + 59*h - 43*i - 5*j + 51*k - 36*l; risk -= 58 * (s & -s >> 31);
        s = 51*a - 33*b - 57*c - 28*d - 33*e - 23*f + 4*g - 30*h + 37*i + 15*j - 19*k - 27*l; risk += 45 * (s & -s >> 31);
        s = -7*a + 46*b - 44*c - 53*d + 56*e + 34*f - 15*g + 54*h - 2*i + 24*j + 14*k + 44*l; risk += 9 * (s & -s >> 31);
        s = 6*a - 7*b + 45*c + 57*d + 52*e + 4*f - 44*g + 8*h - 41*i + 7*j + 5*k - 58*l; risk += 55 * (s & -s >> 31);
        s = -4*a + 39*b - 37*c + 17*d - 60*e + 39*f + 42*g - 41*h - 38*i - 42*j + 19*k + 32*l; risk += 51 * (s & -s >> 31);
        s = 11*a - 53*b - 19*c + 27*d + 6*e + 7*f + 11*g + 1*h + 40*i + 39*j - 47*k + 53*l; risk -= 45 * (s & -s >> 31);
        s = -53*a - 29*b - 36*c - 25*d - 55*e + 38*f - 48*g + 4*h - 3*i + 11*j - 57*k + 37*l; risk += 11 * (s & -s >> 31);
        s = 56*a - 52*b - 4*c - 19*d + 18*e + 4*f + 17*g + 5*h - 35*i + 28*j - 25*k - 3*l; risk += 54 * (s & -s >> 31);
        s = 8*a + 43*b + 1*c + 4*d + 60*e - 29*f + 29*g + 6*h + 52*i + 52*j + 60*k + 58*l; risk += 5 * (s & -s >> 31);
        s = 58*a + 11*b + 54*c + 60*d - 35*e + 47*f - 3*g - 43*h - 7*i - 45*j - 10*k - 4*l; risk -= 27 * (s & -s >> 31);
        s = -51*a + 25*b - 30*c - 6*d - 51*e - 33*f + 25*g - 22*h + 40*i - 45*j + 54*k + 39*l; risk -= 20 * (s & -s >> 31);
        s = 60*a + 31*b + 22*c + 24*d - 14*e - 42*f - 28*g + 53*h - 43*i - 1*j - 32*k + 35*l; risk -= 41 * (s & -s >> 31);
        s = -10*a + 53*b + 2*c - 40*d + 25*e + 46*f - 32*g - 40*h + 30*i - 5*j + 5*k - 9*l; risk -= 48 * (s & -s >> 31);
        s = -7*a - 35*b - 15*c - 20*d - 49*e + 32*f - 14*g - 58*h - 17*i + 10*j - 2*k - 4*l; risk -= 17 * (s & -s >> 31);
        s = -58*a - 11*b - 18*c + 6*d + 19*e - 23*f + 5*g - 52*h - 46*i + 57*j + 40*k - 31*l; risk += 30 * (s & -s >> 31);
        s = -47*a - 50*b - 27*c - 26*d - 55*e + 55*f + 39*g - 37*h - 26*i + 36*j - 44*k + 44*l; risk += 52 * (s & -s >> 31);
        s = 48*a + 56*b + 26*c + 44*d - 27*e - 9*f - 41*g + 8*h + 57*i + 5*j + 13*k + 3*l; risk -= 6 * (s & -s >> 31);
        s = -19*a - 49*b - 25*c - 53*d + 42*e + 28*f - 37*g - 6*h + 54*i - 51*j - 26*k + 60*l; risk += 29 * (s & -s >> 31);
        s = 21*a - 49*b + 42*c - 27*d - 50*e + 17*f + 49*g - 32*h - 52*i - 27*j + 50*k - 45*l; risk -= 58 * (s & -s >> 31);
        s = -59*a - 17*b + 10*c - 7*d + 58*e + 57*f - 26*g + 19*h - 44*i - 55*j + 7*k + 30*l; risk -= 2 * (s & -s >> 31);
        s = 60*a - 46*b - 40*c - 27*d - 54*e - 37*f - 35*g + 59*h - 21*i + 20*j - 21*k + 7*l; risk -= 30 * (s & -s >> 31);
        s = -34*a - 23*b - 3*c + 4*d + 26*e - 38*f - 26*g - 16*h + 42*i - 58*j - 28*k - 56*l; risk += 37 * (s & -s >> 31);
        s = -58*a + 33*b + 4*c + 10*d - 36*e + 5*f - 29*g + 59*h - 3*i - 47*j + 24*k + 44*l; risk -= 59 * (s & -s >> 31);
        s = -5*a + 24*b + 3*c + 9*d + 46*e + 53*f - 10*g + 4*h - 21*i + 28*j - 33*k - 31*l; risk += 23 * (s & -s >> 31);
        s = -35*a + 46*b + 52*c + 30*d + 33*e + 21*f - 43*g - 9*h - 16*i - 54*j + 47*k - 44*l; risk -= 17 * (s & -s >> 31);
        s = -51*a + 20*b + 34*c + 52*d - 28*e - 5*f - 40*g - 53*h - 50*i + 25*j + 47*k - 12*l; risk -= 59 * (s & -s >> 31);
        s = 4*a + 25*b - 24*c + 16*d - 29*e + 28*f - 23*g - 55*h - 2*i - 37*j - 40*k - 26*l; risk += 51 * (s & -s >> 31);
        s = -60*a - 27*b - 14*c - 18*d + 10*e - 19*f - 29*g - 56*h + 52*i - 21*j - 33*k - 15*l; risk -= 3 * (s & -s >> 31);
        s = -60*a - 18*b - 12*c - 50*d - 25*e + 4*f + 23*g - 35*h - 29*i + 4*j + 39*k - 60*l; risk -= 37 * (s & -s >> 31);
        s = -27*a + 44*b - 49*c - 42*d - 9*e + 15*f - 55*g - 10*h - 58*i - 22*j - 22*k + 20*l; risk -= 49 * (s & -s >> 31);
        s = -50*a + 14*b + 7*c + 49*d + 36*e - 41*f + 24*g + 54*h + 31*i + 40*j + 52*k + 16*l; risk -= 31 * (s & -s >> 31);
        s = 37*a - 19*b + 32*c + 3*d - 41*e - 24*f + 32*g + 19*h + 22*i - 42*j - 55*k + 45*l; risk -= 11 * (s & -s >> 31);
        s = 31*a + 54*b + 5*c + 20*d - 6*e + 33*f + 29*g + 43*h + 4*i - 43*j + 56*k + 7*l; risk += 46 * (s & -s >> 31);
        s = 4*a + 12*b + 46*c + 44*d + 42*e - 58*f + 45*g + 27*h + 14*i + 42*j + 54*k + 31*l; risk += 36 * (s & -s >> 31);
        s = 28*a + 22*b - 31*c - 50*d - 57*e - 55*f - 43*g + 21*h - 14*i - 47*j - 12*k + 46*l; risk += 27 * (s & -s >> 31);
        s = 11*a - 54*b + 20*c - 58*d + 20*e + 8*f + 27*g - 29*h + 2*i - 27*j - 60*k - 2*l; risk -= 3 * (s & -s >> 31);
        s = -52*a + 35*b + 59*c + 4*d + 54*e + 8*f - 49*g + 24*h + 7*i - 52*j + 35*k + 34*l; risk += 42 * (s & -s >> 31);
        s = 43*a - 51*b + 48*c - 27*d - 30*e + 33*f + 36*g - 34*h - 31*i + 34*j + 23*k - 2*l; risk -= 28 * (s & -s >> 31);
        s = 48*a - 12*b - 51*c + 1*d + 56*e + 27*f - 24*g + 38*h - 55*i + 18*j + 20*k + 22*l; risk += 3 * (s & -s >> 31);
        s = -51*a + 16*b - 42*c - 18*d - 28*e + 23*f + 35*g + 28*h - 22*i + 19*j + 12*k - 43*l; risk -= 35 * (s & -s >> 31);
        s = 1*a - 53*b + 2*c - 26*d + 26*e - 48*f + 28*g - 33*h + 26*i + 2*j - 23*k + 30*l; risk -= 59 * (s & -s >> 31);
        s = -24*a - 1*b - 1*c - 1*d + 38*e - 45*f + 54*g + 10*h - 35*i - 21*j - 50*k + 59*l; risk += 6 * (s & -s >> 31);
        s = -23*a - 2*b - 51*c + 44*d + 4*e - 3*f - 26*g - 11*h - 34*i + 57*j + 59*k - 34*l; risk -= 58 * (s & -s >> 31);
        s = 14*a - 49*b - 42*c + 35*d + 7*e - 27*f - 14*g - 44*h + 17*i + 44*j + 20*k + 5*l; risk -= 51 * (s & -s >> 31);
        s = 53*a - 46*b + 30*c - 14*d - 31*e + 3*f + 54*g + 52*h + 2*i - 10*j - 57*k - 40*l; risk -= 25 * (s & -s >> 31);
        s = 2*a + 27*b - 3*c - 9*d - 22*e + 33*f - 42*g - 7*h - 16*i - 12*j - 20*k - 45*l; risk -= 60 * (s & -s >> 31);
        s = -18*a - 60*b - 19*c + 36*d - 17*e + 47*f - 10*g - 45*h + 60*i + 58*j - 35*k + 31*l; risk += 47 * (s & -s >> 31);
        s = 55*a + 34*b - 23*c - 28*d - 13*e - 52*f - 10*g - 11*h + 51*i + 15*j - 51*k - 14*l; risk -= 59 * (s & -s >> 31);
        s = -6*a + 36*b - 25*c + 49*d - 54*e - 25*f - 47*g - 54*h + 46*i + 24*j - 24*k + 21*l; risk += 58 * (s & -s >> 31);
        s = -41*a - 29*b - 26*c - 5*d + 5*e - 20*f - 36*g + 38*h - 13*i + 40*j - 6*k + 53*l; risk += 59 * (s & -s >> 31);
        s = 43*a + 37*b + 20*c - 9*d + 56*e + 52*f + 60*g + 10*h + 10*i - 34*j + 32*k - 50*l; risk -= 57 * (s & -s >> 31);
        s = 59*a + 33*b - 8*c - 3*d + 18*e + 36*f - 43*g + 22*h + 51*i - 24*j + 2*k - 54*l; risk -= 54 * (s & -s >> 31);
        s = 58*a + 10*b - 44*c - 39*d - 7*e - 17*f - 24*g - 22*h - 28*i + 34*j + 34*k + 23*l; risk += 56 * (s & -s >> 31);
        s = -9*a + 23*b - 30*c - 22*d + 1*e + 11*f + 25*g - 10*h - 45*i - 39*j + 22*k - 40*l; risk -= 27 * (s & -s >> 31);
        s = -34*a + 4*b + 55*c + 43*d + 3*e + 10*f - 32*g - 3*h + 56*i - 18*j + 37*k - 3*l; risk -= 51 * (s & -s >> 31);
        s = -43*a + 10*b - 36*c - 29*d - 49*e - 38*f - 17*g + 11*h - 49*i - 20*j - 30*k - 13*l; risk -= 6 * (s & -s >> 31);
        s = 43*a + 12*b - 35*c + 53*d - 58*e + 35*f + 51*g - 8*h - 11*i - 8*j + 35*k + 7*l; risk -= 27 * (s & -s >> 31);
        s = -12*a - 26*b - 17*c + 36*d - 53*e + 3*f - 25*g + 13*h - 14*i - 44*j + 27*k + 4*l; risk -= 34 * (s & -s >> 31);
        s = 20*a + 41*b + 50*c + 48*d - 33*e - 49*f - 26*g + 54*h - 29*i - 11*j - 9*k + 22*l; risk += 7 * (s & -s >> 31);
        s = -5*a - 21*b + 48*c + 44*d + 51*e - 58*f - 44*g - 56*h - 6*i + 30*j + 37*k + 54*l; risk -= 3 * (s & -s >> 31);
        s = 15*a + 2*b - 60*c - 51*d - 10*e + 59*f + 58*g + 58*h + 45*i + 7*j + 49*k - 1*l; risk += 42 * (s & -s >> 31);
        s = -29*a + 40*b - 47*c - 32*d - 41*e - 41*f + 6*g + 27*h - 47*i + 60*j + 45*k + 32*l; risk -= 3 * (s & -s >> 31);
        s = 22*a + 48*b + 37*c + 54*d - 2*e - 50*f + 10*g + 39*h - 55*i - 60*j + 40*k - 44*l; risk += 29 * (s & -s >> 31);
        s = 12*a + 57*b - 56*c + 22*d + 31*e - 22*f - 44*g + 20*h - 28*i + 7*j + 21*k - 5*l; risk -= 31 * (s & -s >> 31);
        s = 37*a - 46*b - 48*c - 51*d - 22*e + 7*f + 60*g + 14*h - 36*i - 11*j - 27*k - 32*l; risk += 29 * (s & -s >> 31);
        s = 16*a - 60*b - 59*c + 8*d - 22*e - 2*f - 25*g - 20*h + 22*i + 47*j + 53*k - 29*l; risk += 41 * (s & -s >> 31);
        s = -30*a + 10*b - 29*c - 57*d - 8*e + 30*f + 23*g - 21*h - 53*i - 58*j - 36*k + 3*l; risk += 7 * (s & -s >> 31);
        s = 26*a + 22*b - 7*c - 50*d - 28*e - 31*f + 25*g - 6*h + 58*i - 13*j - 31*k + 3*l; risk += 53 * (s & -s >> 31);
        return Math.min(Math.max(risk >> 12, 0), 100);
    }
}
