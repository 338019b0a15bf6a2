import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Regular expressions: searches and rewrites a server log. */
public class Regex {
    static final Pattern REQUEST = Pattern.compile(
            "^(\\d{1,3}(?:\\.\\d{1,3}){3}) (GET|POST|PUT) "
                    + "(/[\\w/]*?)(\\.html|\\.png)? ([2-5]\\d\\d)",
            Pattern.MULTILINE);
    static final Pattern USER = Pattern.compile("\\buser=([a-z]+)\\d*", Pattern.CASE_INSENSITIVE);

    public static void main(String[] args) {
        String[] verbs = {"GET", "POST", "HEAD", "PUT"};
        StringBuilder lines = new StringBuilder();
        for (int i = 0; i < 500; i++) {
            lines.append("192.0.2." + i % 256 + " " + verbs[i % 4] + " /docs/page_" + i * 37);
            lines.append((i % 3 == 0 ? ".html " : " ") + (200 + i % 4 * 101) + " User=guest" + i
                    + "\n");
        }
        String log = lines.toString();
        long checksum = 0;
        for (int i = 0; i < 50; i++) {
            Matcher request = REQUEST.matcher(log);
            while (request.find()) {
                checksum += request.group(3).length() + request.start(5);
            }
            checksum += USER.matcher(log).replaceAll("<$1>").length();
        }
        System.out.println(checksum);
    }
}
