import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigUtil;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;

/** Reads one input a line, in hexadecimal, and prints the string at a.b, or whether it parses. */
public class ReadHocon {
    public static void main(String[] arguments) throws IOException {
        System.setOut(new java.io.PrintStream(System.out, true, StandardCharsets.UTF_8));
        var lines = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = lines.readLine()) != null; ) {
            System.out.println(read(new String(HexFormat.of().parseHex(line), StandardCharsets.UTF_8)));
        }
    }

    static String read(String input) {
        com.typesafe.config.Config config;
        try {
            config = ConfigFactory.parseString(input);
        } catch (ConfigException | NullPointerException refused) {
            // Version 1.3.1 fails to build its error for some bad keys.
            return "false";
        }
        try {
            var value = ConfigUtil.quoteString(config.getString("a.b"));
            return config.entrySet().size() == 1 ? "[[[\"a\",\"b\"]," + value + "]]" : "true";
        } catch (ConfigException noString) {
            return "true";
        }
    }
}
