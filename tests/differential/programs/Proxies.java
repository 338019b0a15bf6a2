import java.io.Closeable;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.Arrays;

/** Dynamic proxies: boxing, default methods and exceptions. */
public class Proxies {
    public interface Service {
        long add(int a, long b);

        int missing();

        void undeclared();

        default String twice(int value) {
            return "twice " + add(value, value);
        }
    }

    public static void main(String[] args) {
        InvocationHandler handler = (proxy, method, arguments) -> switch (method.getName()) {
            case "add" -> (Integer) arguments[0] + (Long) arguments[1];
            case "twice" -> InvocationHandler.invokeDefault(proxy, method, arguments);
            case "toString" -> "proxy of " + method.getDeclaringClass();
            case "missing" -> null;
            default -> throw new IOException(method.getName());
        };
        Service service = (Service) Proxy.newProxyInstance(Proxies.class.getClassLoader(),
                new Class<?>[] {Service.class, Closeable.class}, handler);
        Class<?> type = service.getClass();
        Check.show("class", type.getName(), type.getModule(), Arrays.toString(type.getInterfaces()),
                Proxy.getInvocationHandler(service) == handler);
        Check.show("calls", service.add(1, 1L << 40), service.twice(4), service);
        Check.ask("null for int", service::missing);
        Check.attempt("undeclared", service::undeclared);
        Check.explain("declared", ((Closeable) service)::close);
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum = service.add(i, sum);
        }
        Check.show("hot", sum);
    }
}
