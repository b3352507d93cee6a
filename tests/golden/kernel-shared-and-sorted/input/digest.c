unsigned digest(const void *bytes, unsigned long count)
{
    return count ? *(const unsigned char *)bytes : 0;
}
