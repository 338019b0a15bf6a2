import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Parsing: recursive descent through JSON-like text, into maps and lists. */
public class Parsing {
    private final String text;
    private int at;

    Parsing(String text) {
        this.text = text;
    }

    boolean take(char wanted) {
        while (Character.isWhitespace(text.charAt(at))) {
            at++;
        }
        boolean found = text.charAt(at) == wanted;
        at += found ? 1 : 0;
        return found;
    }

    Object value() {
        if (take('{')) {
            Map<Object, Object> members = new LinkedHashMap<>();
            while (!take('}')) {
                Object key = value();
                take(':');
                members.put(key, value());
                take(',');
            }
            return members;
        }
        if (take('[')) {
            List<Object> items = new ArrayList<>();
            while (!take(']')) {
                items.add(value());
                take(',');
            }
            return items;
        }
        return take('"') ? string() : number();
    }

    String string() {
        StringBuilder characters = new StringBuilder();
        for (char next = text.charAt(at++); next != '"'; next = text.charAt(at++)) {
            characters.append(next == '\\' ? text.charAt(at++) : next);
        }
        return characters.toString();
    }

    Long number() {
        int start = at;
        while (Character.isDigit(text.charAt(at))) {
            at++;
        }
        return Long.valueOf(text.substring(start, at));
    }

    public static void main(String[] args) {
        StringBuilder document = new StringBuilder("[");
        for (int i = 0; i < 500; i++) {
            document.append("{\"id\": " + i + ", \"title\": \"item \\\"" + i * 31 + "\\\"\",\n");
            document.append("  \"sizes\": [1, 20, " + i * i + "], \"owner\": {\"name\": \"x\"}},");
        }
        String text = document.append(']').toString();
        long checksum = 0;
        for (int i = 0; i < 150; i++) {
            checksum += new Parsing(text).value().hashCode();
        }
        System.out.println(checksum);
    }
}
