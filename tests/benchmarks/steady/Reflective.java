import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.function.IntUnaryOperator;

/** Reflection: copying beans by their accessors and fields, arrays, and a dynamic proxy. */
public class Reflective {
    public static class Bean {
        int count;
        String name = "bean";

        public int getCount() {
            return count;
        }

        public void setCount(int count) {
            this.count = count;
        }
    }

    static Object copy(Object source, Field[] fields) throws ReflectiveOperationException {
        Object copy = source.getClass().getConstructor().newInstance();
        for (Field field : fields) {
            field.set(copy, field.get(source));
        }
        return copy;
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        Field[] fields = Bean.class.getDeclaredFields();
        Method setter = Bean.class.getMethod("setCount", int.class);
        IntUnaryOperator triple = value -> value * 3;
        IntUnaryOperator proxy = (IntUnaryOperator) Proxy.newProxyInstance(
                Bean.class.getClassLoader(), new Class<?>[] {IntUnaryOperator.class},
                (self, method, arguments) -> method.invoke(triple, arguments));
        Object bean = new Bean();
        Object counts = Array.newInstance(int.class, 16);
        long checksum = 0;
        for (int i = 0; i < 200_000; i++) {
            setter.invoke(bean, proxy.applyAsInt(i));
            bean = copy(bean, fields);
            Object count = bean.getClass().getMethod("getCount").invoke(bean);
            Array.set(counts, i % Array.getLength(counts), count);
            checksum += Array.getInt(counts, 3) + bean.getClass().getSuperclass().getModifiers();
        }
        System.out.println(checksum);
    }
}
