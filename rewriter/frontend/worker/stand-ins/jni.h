/* Stands in for Java's header where no JDK is found: enough to read the declarations of native methods. */
#pragma once

#define JNIEXPORT __attribute__((visibility("default")))
#define JNIIMPORT
#define JNICALL
#define JNI_FALSE 0
#define JNI_TRUE 1

typedef unsigned char jboolean;
typedef signed char jbyte;
typedef unsigned short jchar;
typedef short jshort;
typedef int jint, jsize;
typedef long jlong;
typedef float jfloat;
typedef double jdouble;
typedef struct _jobject *jobject, *jclass, *jstring, *jarray, *jobjectArray, *jbooleanArray, *jbyteArray, *jcharArray,
    *jshortArray, *jintArray, *jlongArray, *jfloatArray, *jdoubleArray;
typedef struct JNIEnv_ JNIEnv;
typedef struct JavaVM_ JavaVM;
