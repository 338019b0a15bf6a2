/* runtime/openjdk/member_name.h: binding a java.lang.invoke.MemberName to what it names. */
#pragma once

#include "thread/thread.h"

/* Makes it a resolved direct reference to the method. False means an exception is pending. */
bool member_name_set_method(Thread *self, Handle member_name, Method *method);
