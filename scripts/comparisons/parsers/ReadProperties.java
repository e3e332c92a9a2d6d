import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Properties;
import java.util.stream.Collectors;

/** Reads one input a line, in hexadecimal, and prints its settings, or false if it is refused. */
public class ReadProperties {
    public static void main(String[] arguments) throws IOException {
        var lines = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = lines.readLine()) != null; ) {
            System.out.println(read(new String(HexFormat.of().parseHex(line), StandardCharsets.UTF_8)));
        }
    }

    static String read(String input) throws IOException {
        var properties = new Properties();
        try {
            properties.load(new StringReader(input));
        } catch (IllegalArgumentException malformed) {
            return "false";
        }
        return properties.stringPropertyNames().stream()
                .sorted()
                .map(key -> "[[" + json(key) + "]," + json(properties.getProperty(key)) + "]")
                .collect(Collectors.joining(",", "[", "]"));
    }

    /** Half of a surrogate pair has no UTF-8, and becomes U+FFFD. */
    static String json(String text) {
        return text.codePoints()
                .map(point -> Character.getType(point) == Character.SURROGATE ? 0xFFFD : point)
                .flatMap(point -> Character.toString(point).chars())
                .mapToObj(unit -> String.format("\\u%04x", unit))
                .collect(Collectors.joining("", "\"", "\""));
    }
}
