package io.hotverbs.bench;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Draws the timeline of {@code verbs:pause}. */
final class Plot {
    private static final int LEFT = 60;
    private static final int WIDTH = 620;
    private static final int BOTTOM = 220;
    private static final int HEIGHT = 180;

    private Plot() {}

    static String of(JsonObject timeline) {
        double[] rates = timeline.getAsJsonArray("mmsg_per_s").asList().stream()
                .mapToDouble(JsonElement::getAsDouble)
                .toArray();
        double top = Arrays.stream(rates).max().orElseThrow();
        int cut = timeline.get("cut").getAsInt();
        long sliceMs = timeline.get("slice_ms").getAsLong();
        String points = IntStream.range(0, rates.length)
                .mapToObj(slice ->
                        (LEFT + WIDTH * slice / rates.length) + "," + Math.round(BOTTOM - HEIGHT * rates[slice] / top))
                .collect(Collectors.joining(" "));
        int cutX = LEFT + WIDTH * cut / rates.length;
        return """
                <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 700 250" font-family="sans-serif" font-size="13">
                  <rect width="700" height="250" fill="white"/>
                  <text x="60" y="20">Millions of 4 KiB SENDs a second on 64 queue pairs, in slices of %d ms</text>
                  <path d="M60 35V220H680" fill="none" stroke="gray"/>
                  <text x="54" y="45" text-anchor="end">%s</text>
                  <text x="54" y="224" text-anchor="end">0</text>
                  <path d="M%d 35V220" stroke="firebrick" stroke-dasharray="4"/>
                  <text x="%d" y="238" text-anchor="middle" fill="firebrick">swap</text>
                  <text x="60" y="238">-%d ms</text>
                  <text x="680" y="238" text-anchor="end">+%d ms</text>
                  <polyline fill="none" stroke="steelblue" stroke-width="2" points="%s"/>
                </svg>
                """.formatted(
                        sliceMs, Figure.digits(top), cutX, cutX, cut * sliceMs, (rates.length - cut) * sliceMs, points);
    }
}
