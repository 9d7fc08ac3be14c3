// LHAPDF without its headers. Its C interface keeps sets in global slots and hides their knots, so
// this calls the C++ functions by their names in the Itanium ABI, where `this` is the first
// argument.
#include "lib/generator/process/lhapdf.hpp"

#include <climits>
#include <cstdio>
#include <dlfcn.h>

#define STRING_REFERENCE "RKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE"

namespace lhapdf
{

// The first virtual functions of LHAPDF's classes. Nothing relies on their data members. In an
// unnamed namespace, the compiler would assume that it knows all classes derived from these.
struct Object {
    virtual ~Object() = default;
};
struct AlphaS : Object {
    virtual double alphasQ2(double q2) const = 0;
};

namespace
{

// Empty if there is no lhapdf-config in PATH.
std::string configured_folder()
{
    char line[PATH_MAX] = "";
    FILE *output = popen("lhapdf-config --libdir 2>/dev/null", "re");
    if (!output) return "";
    const std::string folder = std::fgets(line, sizeof line, output) ? line : "";
    pclose(output);
    return folder.substr(0, folder.find('\n'));
}

void *open_library()
{
    const std::string file = "libLHAPDF.so";
    if (void *library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL)) return library;
    const std::string reason = dlerror(), folder = configured_folder();
    if (folder.empty()) throw Missing(reason);
    if (void *library = dlopen((folder + "/" + file).c_str(), RTLD_NOW | RTLD_LOCAL))
        return library;
    throw Missing(dlerror());
}

// Becomes a pointer to any function.
struct Symbol {
    void *address;
    template <typename Function> operator Function *() const
    {
        return reinterpret_cast<Function *>(address);
    }
};

struct Functions {
    using Text = const std::string &;
    using Knots = const std::vector<double> &;

    void *library = open_library();
    Symbol find(const char *name) const
    {
        if (void *address = dlsym(library, name)) return {address};
        throw Missing(dlerror());
    }

    void (*setlhaparm)(const char *, int) = find("setlhaparm_");
    Name (*lookup_id)(int) = find("_ZN6LHAPDF9lookupPDFB5cxx11Ei");
    Name (*lookup_name)(Text) = find("_ZN6LHAPDF9lookupPDFE" STRING_REFERENCE);
    std::string (*findFile)(Text) = find("_ZN6LHAPDF8findFileE" STRING_REFERENCE);
    Object *(*mkPDF)(Text, size_t) = find("_ZN6LHAPDF5mkPDFE" STRING_REFERENCE "m");
    Object *(*mkPDFInfo)(Text, size_t) = find("_ZN6LHAPDF9mkPDFInfoE" STRING_REFERENCE "m");
    AlphaS *(*mkAlphaS)(const Object *) = find("_ZN6LHAPDF8mkAlphaSERKNS_4InfoE");
    bool (*has_key)(const Object *, Text) = find("_ZNK6LHAPDF7PDFInfo7has_keyE" STRING_REFERENCE);
    Text (*get_entry)(const Object *,
                      Text) = find("_ZNK6LHAPDF7PDFInfo9get_entryE" STRING_REFERENCE);
    Knots (*xKnots)(const Object *) = find("_ZNK6LHAPDF7GridPDF6xKnotsEv");
    Knots (*q2Knots)(const Object *) = find("_ZNK6LHAPDF7GridPDF7q2KnotsEv");
    bool (*hasFlavor)(const Object *, int) = find("_ZNK6LHAPDF3PDF9hasFlavorEi");
    void (*xfxQ2)(const Object *, double, double,
                  std::vector<double> &) = find("_ZNK6LHAPDF3PDF5xfxQ2EddRSt6vectorIdSaIdEE");
};

// The library stays open for good. After a failure, the next call tries again.
const Functions &call()
{
    static const Functions functions;
    return functions;
}

class Opened : public Member
{
    std::unique_ptr<Object> pdf, info;
    std::unique_ptr<AlphaS> coupling;

  public:
    explicit Opened(const Name &name)
        : pdf(call().mkPDF(name.first, name.second)),
          info(call().mkPDFInfo(name.first, name.second)), coupling(call().mkAlphaS(info.get()))
    {
    }
    std::string entry(const std::string &key, const std::string &fallback) const override
    {
        return call().has_key(info.get(), key) ? call().get_entry(info.get(), key) : fallback;
    }
    const std::vector<double> &x_knots() const override { return call().xKnots(pdf.get()); }
    const std::vector<double> &q2_knots() const override { return call().q2Knots(pdf.get()); }
    bool has(int pdg) const override { return call().hasFlavor(pdf.get(), pdg); }
    void xf(double x, double q2, std::vector<double> &values) const override
    {
        call().xfxQ2(pdf.get(), x, q2, values);
    }
    double alpha_s(double q2) const override { return coupling->alphasQ2(q2); }
};

} // namespace

void start()
{
    const std::string silent = "SILENT";
    call().setlhaparm(silent.c_str(), static_cast<int>(silent.size()));
}

Name look_up(int id)
{
    return call().lookup_id(id);
}

Name look_up(const std::string &set_and_member)
{
    return call().lookup_name(set_and_member);
}

std::string find_file(const std::string &path)
{
    return call().findFile(path);
}

std::unique_ptr<Member> open(const Name &name)
{
    return std::make_unique<Opened>(name);
}

} // namespace lhapdf
