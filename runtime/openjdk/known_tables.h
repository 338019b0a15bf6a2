/* runtime/openjdk/known_tables.h: the lists behind known.h. Each is sorted by class. */
#pragma once

/* clang-format off */
#define KNOWN_CLASSES(X) \
    X(AESCrypt, "com/sun/crypto/provider/AESCrypt") \
    X(AbstractOwnableSynchronizer, "java/util/concurrent/locks/AbstractOwnableSynchronizer") \
    X(AbstractStackWalker, "java/lang/StackStreamFactory$AbstractStackWalker") \
    X(AccessControlContext, "java/security/AccessControlContext") \
    X(AccessController, "java/security/AccessController") \
    X(ArchivedBootLayer, "jdk/internal/module/ArchivedBootLayer") \
    X(AssertionStatusDirectives, "java/lang/AssertionStatusDirectives") \
    X(AtomicInteger, "java/util/concurrent/atomic/AtomicInteger") \
    X(Base64Decoder, "java/util/Base64$Decoder") \
    X(Base64Encoder, "java/util/Base64$Encoder") \
    X(BigInteger, "java/math/BigInteger") \
    X(Boolean, "java/lang/Boolean") \
    X(BootLoader, "jdk/internal/loader/BootLoader") \
    X(BootstrapMethodError, "java/lang/BootstrapMethodError") \
    X(Buffer, "java/nio/Buffer") \
    X(BuiltinClassLoader, "jdk/internal/loader/BuiltinClassLoader") \
    X(Byte, "java/lang/Byte") \
    X(ByteCache, "java/lang/Byte$ByteCache") \
    X(CRC32C, "java/util/zip/CRC32C") \
    X(CallSite, "java/lang/invoke/CallSite") \
    X(Character, "java/lang/Character") \
    X(CharacterCache, "java/lang/Character$CharacterCache") \
    X(CipherBlockChaining, "com/sun/crypto/provider/CipherBlockChaining") \
    X(Class, "java/lang/Class") \
    X(ClassLoader, "java/lang/ClassLoader") \
    X(ClassLoaders, "jdk/internal/loader/ClassLoaders") \
    X(Cloneable, "java/lang/Cloneable") \
    X(CollectionView, "java/util/concurrent/ConcurrentHashMap$CollectionView") \
    X(ConcurrentHashMap, "java/util/concurrent/ConcurrentHashMap") \
    X(ConstantPool, "jdk/internal/reflect/ConstantPool") \
    X(Constructor, "java/lang/reflect/Constructor") \
    X(CounterMode, "com/sun/crypto/provider/CounterMode") \
    X(DexLoader, "jdk/internal/loader/DexLoader") \
    X(DigestBase, "sun/security/provider/DigestBase") \
    X(DirectBuffer, "sun/nio/ch/DirectBuffer") \
    X(DirectByteBuffer, "java/nio/DirectByteBuffer") \
    X(Double, "java/lang/Double") \
    X(ElectronicCodeBook, "com/sun/crypto/provider/ElectronicCodeBook") \
    X(ExceptionInInitializerError, "java/lang/ExceptionInInitializerError") \
    X(FeedbackCipher, "com/sun/crypto/provider/FeedbackCipher") \
    X(Field, "java/lang/reflect/Field") \
    X(File, "java/io/File") \
    X(FileDescriptor, "java/io/FileDescriptor") \
    X(FileURLMapper, "jdk/internal/loader/FileURLMapper") \
    X(Finalizer, "java/lang/ref/Finalizer") \
    X(FinalizerThread, "java/lang/ref/Finalizer$FinalizerThread") \
    X(Float, "java/lang/Float") \
    X(GHASH, "com/sun/crypto/provider/GHASH") \
    X(GarbageCollectorExtImpl, "com/sun/management/internal/GarbageCollectorExtImpl") \
    X(GarbageCollectorImpl, "sun/management/GarbageCollectorImpl") \
    X(Hashtable, "java/util/Hashtable") \
    X(ImmutableCollections, "java/util/ImmutableCollections") \
    X(InnerClassLambdaMetafactory, "java/lang/invoke/InnerClassLambdaMetafactory") \
    X(Integer, "java/lang/Integer") \
    X(IntegerCache, "java/lang/Integer$IntegerCache") \
    X(InvocationTargetException, "java/lang/reflect/InvocationTargetException") \
    X(JarFile, "java/util/jar/JarFile") \
    X(JarIndex, "jdk/internal/util/jar/JarIndex") \
    X(JarLoader, "jdk/internal/loader/URLClassPath$JarLoader") \
    X(JarResource, "jdk/internal/loader/URLClassPath$JarLoader$2") \
    X(LambdaForm, "java/lang/invoke/LambdaForm") \
    X(Locale, "java/util/Locale") \
    X(Long, "java/lang/Long") \
    X(LongCache, "java/lang/Long$LongCache") \
    X(MD5, "sun/security/provider/MD5") \
    X(Math, "java/lang/Math") \
    X(MemberName, "java/lang/invoke/MemberName") \
    X(MemoryManagerImpl, "sun/management/MemoryManagerImpl") \
    X(MemoryManagerMXBean, "java/lang/management/MemoryManagerMXBean") \
    X(MemoryPoolImpl, "sun/management/MemoryPoolImpl") \
    X(MemoryPoolMXBean, "java/lang/management/MemoryPoolMXBean") \
    X(MemoryUsage, "java/lang/management/MemoryUsage") \
    X(Method, "java/lang/reflect/Method") \
    X(MethodAccessorImpl, "jdk/internal/reflect/MethodAccessorImpl") \
    X(MethodHandle, "java/lang/invoke/MethodHandle") \
    X(MethodHandleNatives, "java/lang/invoke/MethodHandleNatives") \
    X(MethodType, "java/lang/invoke/MethodType") \
    X(Module, "java/lang/Module") \
    X(ModuleBootstrap, "jdk/internal/module/ModuleBootstrap") \
    X(ModuleDescriptor, "java/lang/module/ModuleDescriptor") \
    X(ModuleLayer, "java/lang/ModuleLayer") \
    X(ModuleVersion, "java/lang/module/ModuleDescriptor$Version") \
    X(Modules, "jdk/internal/module/Modules") \
    X(NativeLibraries, "jdk/internal/loader/NativeLibraries") \
    X(Object, "java/lang/Object") \
    X(OutOfMemoryError, "java/lang/OutOfMemoryError") \
    X(Parameter, "java/lang/reflect/Parameter") \
    X(PlatformClassLoader, "jdk/internal/loader/ClassLoaders$PlatformClassLoader") \
    X(Properties, "java/util/Properties") \
    X(ProtectionDomain, "java/security/ProtectionDomain") \
    X(RandomAccessFile, "java/io/RandomAccessFile") \
    X(RecordComponent, "java/lang/reflect/RecordComponent") \
    X(Reference, "java/lang/ref/Reference") \
    X(ReferenceHandler, "java/lang/ref/Reference$ReferenceHandler") \
    X(Resource, "jdk/internal/loader/Resource") \
    X(SHA, "sun/security/provider/SHA") \
    X(SHA2, "sun/security/provider/SHA2") \
    X(SHA5, "sun/security/provider/SHA5") \
    X(Sensor, "sun/management/Sensor") \
    X(Serializable, "java/io/Serializable") \
    X(Short, "java/lang/Short") \
    X(ShortCache, "java/lang/Short$ShortCache") \
    X(Shutdown, "java/lang/Shutdown") \
    X(Signal, "jdk/internal/misc/Signal") \
    X(SignatureFileVerifier, "sun/security/util/SignatureFileVerifier") \
    X(SoftReference, "java/lang/ref/SoftReference") \
    X(StackFrameInfo, "java/lang/StackFrameInfo") \
    X(StackOverflowError, "java/lang/StackOverflowError") \
    X(StackTraceElement, "java/lang/StackTraceElement") \
    X(StackWalker, "java/lang/StackWalker") \
    X(StaticProperty, "jdk/internal/util/StaticProperty") \
    X(String, "java/lang/String") \
    X(System, "java/lang/System") \
    X(Thread, "java/lang/Thread") \
    X(ThreadGroup, "java/lang/ThreadGroup") \
    X(ThreadInfo, "java/lang/management/ThreadInfo") \
    X(Throwable, "java/lang/Throwable") \
    X(URL, "java/net/URL") \
    X(URLClassPath, "jdk/internal/loader/URLClassPath") \
    X(UnixFileSystem, "java/io/UnixFileSystem") \
    X(UnixPath, "sun/nio/fs/UnixPath") \
    X(UnsafeConstants, "jdk/internal/misc/UnsafeConstants") \
    X(VM, "jdk/internal/misc/VM") \
    X(VMSupport, "jdk/internal/vm/VMSupport") \
    X(VarHandle, "java/lang/invoke/VarHandle") \
    X(ZipEntry, "java/util/zip/ZipEntry") \
    X(ZipFile, "java/util/zip/ZipFile") \
    X(ZipResource, "java/util/zip/ZipFile$CleanableResource") \
    X(ZipSource, "java/util/zip/ZipFile$Source")

#define KNOWN_FIELDS(X) /* class, name */ \
    X(AESCrypt, K) \
    X(AbstractOwnableSynchronizer, exclusiveOwnerThread) \
    X(AccessControlContext, context) \
    X(AccessControlContext, isAuthorized) \
    X(AccessControlContext, isPrivileged) \
    X(AccessControlContext, privilegedContext) \
    X(ArchivedBootLayer, archivedBootLayer) \
    X(AssertionStatusDirectives, classEnabled) \
    X(AssertionStatusDirectives, classes) \
    X(AssertionStatusDirectives, deflt) \
    X(AssertionStatusDirectives, packageEnabled) \
    X(AssertionStatusDirectives, packages) \
    X(AtomicInteger, value) \
    X(Boolean, FALSE) \
    X(Boolean, TRUE) \
    X(Boolean, value) \
    X(BootLoader, CLASS_LOADER_VALUE_MAP) \
    X(Buffer, address) \
    X(Buffer, capacity) \
    X(BuiltinClassLoader, moduleToReader) \
    X(BuiltinClassLoader, nameToModule) \
    X(BuiltinClassLoader, packageToModule) \
    X(BuiltinClassLoader, ucp) \
    X(Byte, value) \
    X(ByteCache, cache) \
    X(CallSite, target) \
    X(Character, value) \
    X(CharacterCache, cache) \
    X(CipherBlockChaining, r) \
    X(Class, classData) \
    X(Class, classLoader) \
    X(Class, classRedefinedCount) \
    X(Class, componentType) \
    X(Class, module) \
    X(Class, name) \
    X(Class, reflectionData) \
    X(ClassLoader, classLoaderValueMap) \
    X(ClassLoader, name) \
    X(ClassLoader, nameAndId) \
    X(ClassLoader, package2certs) \
    X(ClassLoader, packages) \
    X(ClassLoader, parallelLockMap) \
    X(ClassLoader, parent) \
    X(ClassLoader, scl) \
    X(ClassLoader, unnamedModule) \
    X(ClassLoaders, APP_LOADER) \
    X(ClassLoaders, BOOT_LOADER) \
    X(ClassLoaders, PLATFORM_LOADER) \
    X(ConstantPool, constantPoolOop) \
    X(Constructor, annotations) \
    X(Constructor, clazz) \
    X(Constructor, exceptionTypes) \
    X(Constructor, modifiers) \
    X(Constructor, parameterAnnotations) \
    X(Constructor, parameterTypes) \
    X(Constructor, signature) \
    X(Constructor, slot) \
    X(CounterMode, counter) \
    X(CounterMode, encryptedCounter) \
    X(CounterMode, used) \
    X(Double, value) \
    X(FeedbackCipher, embeddedCipher) \
    X(Field, annotations) \
    X(Field, clazz) \
    X(Field, modifiers) \
    X(Field, name) \
    X(Field, signature) \
    X(Field, slot) \
    X(Field, trustedFinal) \
    X(Field, type) \
    X(File, fs) \
    X(File, path) \
    X(FileDescriptor, append) \
    X(FileDescriptor, err) \
    X(FileDescriptor, fd) \
    X(FileDescriptor, in) \
    X(FileDescriptor, out) \
    X(FileDescriptor, parent) \
    X(FileURLMapper, path) \
    X(Float, value) \
    X(ImmutableCollections, REVERSE) \
    X(ImmutableCollections, SALT32L) \
    X(InnerClassLambdaMetafactory, counter) \
    X(Integer, value) \
    X(IntegerCache, cache) \
    X(JarLoader, csu) \
    X(JarLoader, jar) \
    X(JarResource, this$0) \
    X(JarResource, val$entry) \
    X(LambdaForm, vmentry) \
    X(Locale, defaultLocale) \
    X(Long, value) \
    X(LongCache, cache) \
    X(MD5, state) \
    X(MemberName, clazz) \
    X(MemberName, flags) \
    X(MemberName, name) \
    X(MemberName, type) \
    X(Method, annotationDefault) \
    X(Method, annotations) \
    X(Method, clazz) \
    X(Method, exceptionTypes) \
    X(Method, modifiers) \
    X(Method, name) \
    X(Method, parameterAnnotations) \
    X(Method, parameterTypes) \
    X(Method, returnType) \
    X(Method, signature) \
    X(Method, slot) \
    X(MethodHandle, form) \
    X(MethodType, ptypes) \
    X(MethodType, rtype) \
    X(Module, descriptor) \
    X(Module, loader) \
    X(Module, name) \
    X(ModuleDescriptor, version) \
    X(ModuleLayer, cf) \
    X(ModuleVersion, version) \
    X(Parameter, executable) \
    X(Parameter, index) \
    X(Parameter, modifiers) \
    X(Parameter, name) \
    X(RandomAccessFile, fd) \
    X(RecordComponent, accessor) \
    X(RecordComponent, annotations) \
    X(RecordComponent, clazz) \
    X(RecordComponent, name) \
    X(RecordComponent, signature) \
    X(RecordComponent, type) \
    X(RecordComponent, typeAnnotations) \
    X(Reference, discovered) \
    X(Reference, next) \
    X(Reference, referent) \
    X(Resource, cis) \
    X(SHA, state) \
    X(SHA2, state) \
    X(SHA5, state) \
    X(Short, value) \
    X(ShortCache, cache) \
    X(Signal, handlers) \
    X(Signal, signals) \
    X(SoftReference, clock) \
    X(SoftReference, timestamp) \
    X(StackFrameInfo, bci) \
    X(StackFrameInfo, memberName) \
    X(StackTraceElement, classLoaderName) \
    X(StackTraceElement, declaringClass) \
    X(StackTraceElement, declaringClassObject) \
    X(StackTraceElement, fileName) \
    X(StackTraceElement, lineNumber) \
    X(StackTraceElement, methodName) \
    X(StackTraceElement, moduleName) \
    X(StackTraceElement, moduleVersion) \
    X(StaticProperty, USER_DIR) \
    X(String, coder) \
    X(String, hash) \
    X(String, hashIsZero) \
    X(String, value) \
    X(System, bootLayer) \
    X(System, props) \
    X(System, security) \
    X(Thread, contextClassLoader) \
    X(Thread, daemon) \
    X(Thread, eetop) \
    X(Thread, group) \
    X(Thread, inheritedAccessControlContext) \
    X(Thread, interrupted) \
    X(Thread, name) \
    X(Thread, parkBlocker) \
    X(Thread, priority) \
    X(Thread, stackSize) \
    X(Thread, stillborn) \
    X(Thread, threadLocals) \
    X(Thread, threadStatus) \
    X(Thread, tid) \
    X(ThreadGroup, daemon) \
    X(ThreadGroup, groups) \
    X(ThreadGroup, maxPriority) \
    X(ThreadGroup, name) \
    X(ThreadGroup, parent) \
    X(ThreadGroup, threads) \
    X(Throwable, backtrace) \
    X(Throwable, cause) \
    X(Throwable, depth) \
    X(Throwable, detailMessage) \
    X(URLClassPath, loaders) \
    X(UnixFileSystem, userDir) \
    X(UnixPath, path) \
    X(UnsafeConstants, ADDRESS_SIZE0) \
    X(UnsafeConstants, PAGE_SIZE) \
    X(UnsafeConstants, UNALIGNED_ACCESS) \
    X(VM, initLevel) \
    X(ZipEntry, name) \
    X(ZipFile, closeRequested) \
    X(ZipFile, res) \
    X(ZipResource, zsrc) \
    X(ZipSource, cen) \
    X(ZipSource, key) \
    X(ZipSource, refs) \
    X(ZipSource, signatureMetaNames) \
    X(ZipSource, zc) \
    X(ZipSource, zfile)

#define INJECTED_FIELDS(X) /* class, name, descriptor */ \
    X(CallSite, vm_changes, "I") /* The Address of a count, once code has folded its target. */ \
    X(Class, vm_class, "I") /* The Address of its Class. */ \
    X(Class, vm_previous, "I") /* The Address of the mirror before it in its module. */ \
    X(Class, vm_protection_domain, "Ljava/lang/Object;") \
    X(Class, vm_signers, "Ljava/lang/Object;") \
    X(ClassLoader, vm_anchor, "Ljava/lang/Object;") /* Keeps its zone alive. */ \
    X(ClassLoader, vm_loader, "I") \
    X(MemberName, vm_target, "I") /* The Address of its Method or Field. */ \
    X(Module, vm_module, "I") \
    X(ZipSource, vm_index, "I") /* The Address of the IndexedJar that it was filled from, or 0. */

#define KNOWN_METHODS(X) /* class, id, name, descriptor (NULL if the name is enough) */ \
    X(AbstractStackWalker, doStackWalk, "doStackWalk", NULL) \
    X(BootstrapMethodError, new, "<init>", "(Ljava/lang/Throwable;)V") \
    X(BuiltinClassLoader, moduleReaderFor, "moduleReaderFor", NULL) \
    X(ClassLoader, addClass, "addClass", NULL) \
    X(ClassLoader, checkPackageAccess, "checkPackageAccess", NULL) \
    X(ClassLoader, findNative, "findNative", NULL) \
    X(ClassLoader, loadClass, "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;") \
    X(CollectionView, toArray, "toArray", "()[Ljava/lang/Object;") \
    X(ConcurrentHashMap, clear, "clear", NULL) \
    X(ConcurrentHashMap, keySet, "keySet", "()Ljava/util/Set;") \
    X(ConcurrentHashMap, remove, "remove", "(Ljava/lang/Object;)Ljava/lang/Object;") \
    X(DexLoader, add, "add", NULL) \
    X(DirectByteBuffer, new, "<init>", "(JI)V") \
    X(ExceptionInInitializerError, new, "<init>", "(Ljava/lang/Throwable;)V") \
    X(File, exists, "exists", NULL) \
    X(File, new, "<init>", "(Ljava/lang/String;)V") \
    X(FileURLMapper, getPath, "getPath", NULL) \
    X(Finalizer, register, "register", NULL) \
    X(GarbageCollectorExtImpl, createGCNotification, "createGCNotification", NULL) \
    X(GarbageCollectorExtImpl, getLastGcInfo, "getLastGcInfo", NULL) \
    X(GarbageCollectorExtImpl, new, "<init>", NULL) \
    X(GarbageCollectorImpl, new, "<init>", NULL) \
    X(Hashtable, clear, "clear", NULL) \
    X(InvocationTargetException, new, "<init>", "(Ljava/lang/Throwable;)V") \
    X(JarFile, getBytes, "getBytes", NULL) \
    X(JarFile, getEntry, "getEntry", NULL) \
    X(JarFile, getInputStream, "getInputStream", NULL) \
    X(JarFile, new, "<init>", "(Ljava/lang/String;Z)V") \
    X(JarIndex, new, "<init>", "(Ljava/io/InputStream;)V") \
    X(Locale, initDefault, "initDefault", NULL) \
    X(MemoryManagerImpl, new, "<init>", NULL) \
    X(MemoryPoolImpl, new, "<init>", NULL) \
    X(MemoryUsage, new, "<init>", "(JJJJ)V") \
    X(MethodHandleNatives, findMethodHandleType, "findMethodHandleType", NULL) \
    X(MethodHandleNatives, linkCallSite, "linkCallSite", NULL) \
    X(MethodHandleNatives, linkDynamicConstant, "linkDynamicConstant", NULL) \
    X(MethodHandleNatives, linkMethod, "linkMethod", NULL) \
    X(MethodHandleNatives, linkMethodHandleConstant, "linkMethodHandleConstant", NULL) \
    X(ModuleBootstrap, addExtraExportsAndOpens, "addExtraExportsAndOpens", NULL) \
    X(ModuleBootstrap, addExtraReads, "addExtraReads", NULL) \
    X(ModuleBootstrap, addModules, "addModules", NULL) \
    X(ModuleBootstrap, checkIncubatingStatus, "checkIncubatingStatus", NULL) \
    X(ModuleBootstrap, limitModules, "limitModules", NULL) \
    X(Modules, addExports, "addExports", "(Ljava/lang/Module;Ljava/lang/String;Ljava/lang/Module;)V") \
    X(Modules, addOpens, "addOpens", NULL) \
    X(Modules, addProvides, "addProvides", NULL) \
    X(Modules, addReads, "addReads", NULL) \
    X(Modules, addUses, "addUses", NULL) \
    X(Modules, loadModule, "loadModule", NULL) \
    X(Modules, transformedByAgent, "transformedByAgent", NULL) \
    X(NativeLibraries, getFromClass, "getFromClass", NULL) \
    X(Object, toString, "toString", NULL) \
    X(Properties, put, "put", NULL) \
    X(Sensor, clear, "clear", "()V") \
    X(Sensor, trigger, "trigger", "(ILjava/lang/management/MemoryUsage;)V") \
    X(Shutdown, shutdown, "shutdown", NULL) \
    X(Signal, dispatch, "dispatch", NULL) \
    X(System, getProperty, "getProperty", "(Ljava/lang/String;)Ljava/lang/String;") \
    X(System, initPhase1, "initPhase1", NULL) \
    X(System, initPhase2, "initPhase2", NULL) \
    X(System, initPhase3, "initPhase3", NULL) \
    X(System, runFinalization, "runFinalization", NULL) \
    X(Thread, dispatchUncaughtException, "dispatchUncaughtException", NULL) \
    X(Thread, exit, "exit", NULL) \
    X(Thread, new_named, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V") \
    X(Thread, new_unnamed, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/Runnable;)V") \
    X(Thread, run, "run", NULL) \
    X(ThreadGroup, add, "add", "(Ljava/lang/Thread;)V") \
    X(ThreadGroup, new_system, "<init>", "()V") \
    X(ThreadGroup, new_unchecked, "<init>", "(Ljava/lang/Void;Ljava/lang/ThreadGroup;Ljava/lang/String;)V") \
    X(ThreadGroup, threadStartFailed, "threadStartFailed", NULL) \
    X(ThreadInfo, new, "<init>", "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ[Ljava/lang/StackTraceElement;[Ljava/lang/Object;[I[Ljava/lang/Object;)V") \
    X(Throwable, getStackTrace, "getStackTrace", NULL) \
    X(Throwable, printStackTrace, "printStackTrace", "()V") \
    X(Throwable, setStackTrace, "setStackTrace", NULL) \
    X(URL, new, "<init>", "(Ljava/lang/String;)V") \
    X(URLClassPath, addURL, "addURL", NULL) \
    X(URLClassPath, closeLoaders, "closeLoaders", NULL) \
    X(URLClassPath, new_from_text, "<init>", "(Ljava/lang/String;Z)V") \
    X(VMSupport, serializeAgentProperties, "serializeAgentPropertiesToByteArray", NULL) \
    X(VMSupport, serializeProperties, "serializePropertiesToByteArray", "()[B") \
    X(ZipFile, close, "close", NULL)
/* clang-format on */
